package dev.dialtap.cli.batch;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.batch.BatchEntries;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a log already has of one batch. Thread-safe. */
public final class LoggedBatch {
    private final String batchId;
    private final CallRecord.Trace own;
    private final Set<String> spans = new HashSet<>();
    // Puts first the entry that names the batch's creator, which is the earliest: results carry the creating call's
    // time, while the flagged entry for a batch unknown to its server has a later one.
    private final Comparator<Entry> creatorFirst =
            Comparator.comparing(Entry::time).thenComparing(entry -> !isCreation(entry));
    private @Nullable Entry creator;
    private @Nullable Entry total;
    private final Set<Step> steps = EnumSet.noneOf(Step.class);

    /** What a server has done with the batch. */
    private enum Step {
        CREATED,
        POLLED,
        ENDED
    }

    public LoggedBatch(String batchId) {
        this.batchId = batchId;
        own = BatchEntries.traceOf(batchId);
    }

    public synchronized void addAll(List<Entry> entries) {
        for (Entry entry : entries) {
            boolean isOfBatch = entry.origin().traceId().equals(own.traceId());
            if (isOfBatch && !entry.isStandIn()) {
                spans.add(entry.lineage().span());
            } else if (isOfBatch && entry.price() != null) {
                total = entry;
            }
            stepOf(entry, isOfBatch).ifPresent(steps::add);
            if ((isOfBatch || isCreation(entry)) && (creator == null || creatorFirst.compare(entry, creator) < 0)) {
                creator = entry;
            }
        }
    }

    String batchId() {
        return batchId;
    }

    /** An entry with the caller, the time and the upstream that the batch's results are billed under. */
    synchronized @Nullable Entry creator() {
        return creator;
    }

    synchronized boolean isBilledFromTotal() {
        return total != null;
    }

    /**
     * Whether a server has polled the batch and not yet ended it. That server may still bill the total from its poll.
     */
    public synchronized boolean isAwaitedAfterPoll() {
        return steps.equals(EnumSet.of(Step.CREATED, Step.POLLED));
    }

    /** False if the log, or this import, already has the entry. */
    synchronized boolean addIfNew(CallRecord entry) {
        return spans.add(entry.trace().spanId());
    }

    /** The step that an entry shows. A shutdown's placeholder line does not end the batch, which resumes later. */
    private Optional<Step> stepOf(Entry entry, boolean isOfBatch) {
        if (isOfBatch) {
            boolean ends = entry.lineage().span().equals(own.spanId())
                    && (!entry.isStandIn() || entry.exchange().errorType().equals("job_expired"));
            return ends ? Optional.of(Step.ENDED) : Optional.empty();
        }
        return isCallAboutBatch(entry) ? Optional.of(isCreation(entry) ? Step.CREATED : Step.POLLED) : Optional.empty();
    }

    private boolean isCallAboutBatch(Entry entry) {
        return entry.terms().api().endsWith(ResultFormat.NAME_ENDING)
                && entry.answer().responseId().equals(batchId);
    }

    /** Whether the entry is the batch's creation. The tag is not enough, as a caller could send it with a poll. */
    private boolean isCreation(Entry entry) {
        return isCallAboutBatch(entry)
                && entry.exchange().method().equals("POST")
                && batchId.equals(entry.owner().tags().get(BatchEntries.TAG));
    }
}
