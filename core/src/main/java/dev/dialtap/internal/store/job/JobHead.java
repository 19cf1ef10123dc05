package dev.dialtap.internal.store.job;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.util.Ids;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored job's metadata, which stays in the store after the job's entry is written.
 *
 * @param deadline when the job is written as failed if it has not ended
 * @param origin the random id of the running web module that stored the job
 * @param api the creating call's API; null in the first release's records, whose jobs all use the Responses API
 */
public record JobHead(
        BackgroundJob job,
        Instant deadline,
        String origin,
        @Nullable String api) {
    /** Vendors keep a batch's results for about 30 days. */
    static final Duration RESULTS_KEPT = Duration.ofDays(31);

    // All batches use one slot, so that a gateway, which sees a creation as both an inbound and an outbound call,
    // stores one job.
    private static final String BATCH_SLOT = "ba";

    /** Where the store notes which batch a result file belongs to. */
    static JobStore.Address linkOf(String resultFile) {
        return new JobStore.Address(Ids.hash("result file:" + resultFile), BATCH_SLOT);
    }

    public static String fileOf(String responseId) {
        return Ids.hash(responseId);
    }

    JobHead withOrigin(String module) {
        return new JobHead(job, deadline, module, api);
    }

    boolean isBatch() {
        return api != null && api.endsWith(ResultFormat.NAME_ENDING);
    }

    /** For a batch: when its results can no longer be downloaded. */
    Instant resultsGoneAt() {
        return deadline.plus(RESULTS_KEPT);
    }

    JobStore.Address address() {
        if (isBatch()) {
            return new JobStore.Address(fileOf(job.responseId()), BATCH_SLOT);
        }
        String owner = job.owner() == null ? "" : Ids.hash(job.owner());
        return new JobStore.Address(
                fileOf(job.responseId()), Ids.hash(owner + ":" + requireNonNullElse(job.deployment(), "")));
    }

    /** Whether a fetch may be of this job. One that names another owner or deployment read another job with this id. */
    boolean isFetchedBy(@Nullable String owner, @Nullable String deployment) {
        return agree(job.owner(), owner) && agree(job.deployment(), deployment);
    }

    private static boolean agree(@Nullable String stored, @Nullable String stated) {
        return stored == null || stated == null || stored.equals(stated);
    }
}
