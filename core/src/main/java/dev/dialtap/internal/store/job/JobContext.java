package dev.dialtap.internal.store.job;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.settings.UsageSettings;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.RetryQueue;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import dev.dialtap.internal.util.Background;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The store, settings and services that all parts of one web module's jobs use. */
public record JobContext(
        Store store,
        RetryQueue retries,
        UsageSettings settings,
        Monitoring monitoring,
        Background background,
        Supplier<JournalSlot> slots) {

    /** How long a job's records live: until the scan after its deadline, with a margin for servers that restart. */
    public static Duration lifetime(UsageSettings settings) {
        return settings.jobs().ttl().plus(settings.jobs().scanInterval()).plus(settings.recordTtl());
    }

    Duration lifetime(JobHead head) {
        return lifetime(settings).plus(head.isBatch() ? JobHead.RESULTS_KEPT : Duration.ZERO);
    }

    /** Stores a new job. Batch ids are never reused, so a batch is also a duplicate if its slot holds a written job. */
    CompletableFuture<JobStore.Put> put(JobHead head, StoredRecord entry) {
        return head.isBatch()
                ? putBack(head, entry)
                : jobs().put(head.address(), RecordCodec.write(head), entry, lifetime(head));
    }

    /** Stores a job that the store may have had before. */
    CompletableFuture<JobStore.Put> putBack(JobHead head, StoredRecord entry) {
        return jobs().putBack(head.address(), RecordCodec.write(head), entry, lifetime(head));
    }

    /** Also indexes a batch under its result file's id, if it has one, because a download names only that file. */
    CompletableFuture<?> linkResultFile(JobHead head, StoredJob job) {
        String file = job.progress().end().file();
        return file == null
                ? completedFuture(true)
                : jobs().markWritten(JobHead.linkOf(file), RecordCodec.write(head), lifetime(head));
    }

    /** The jobs of this module's namespace. */
    JobStore jobs() {
        return store.jobs(settings.jobs().namespace());
    }

    Instant now() {
        return monitoring.clock().instant();
    }

    boolean isOverdue(JobHead head) {
        return !now().isBefore(head.deadline());
    }

    /** The deadline of a job that is created now. */
    Instant nextDeadline() {
        return now().plus(settings.jobs().ttl());
    }

    JournalSlot newSlot() {
        return slots.get();
    }

    boolean isDurable() {
        return store.isDurable();
    }

    Metric metric(MetricId id) {
        return monitoring.metrics().get(id);
    }

    FaultReporter faults() {
        return monitoring.faults();
    }

    void warn(String kind, String message) {
        faults().warn(kind, () -> message);
    }
}
