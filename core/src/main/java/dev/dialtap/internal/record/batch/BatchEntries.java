package dev.dialtap.internal.record.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.batch.BatchResult;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.Timing;
import dev.dialtap.internal.record.Upstream;
import dev.dialtap.internal.util.Ids;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the entries of a batch: one for each result, and one for the batch itself. Their trace and span ids are derived
 * from the vendor's ids, so every server and the command-line tool give the same result the same ids.
 */
public final class BatchEntries {
    /** The tag that holds the vendor's id of the batch. */
    public static final String TAG = "vendor_batch";

    private static final int MAX_TAG_BYTES = 256;
    private static final Timing NO_TIME = new Timing(Duration.ZERO, null, null);
    // The command-line tool treats an entry with this error as a placeholder, which an entry with the same ids
    // replaces.
    private static final Outcome UNREAD = new Outcome(Outcome.Status.ABORTED, "job_expired");

    private BatchEntries() {}

    /** The ids of the batch's own entry. Its results have the same trace id. */
    public static CallRecord.Trace traceOf(String batchId) {
        String hash = Ids.hash("batch:" + batchId);
        return new CallRecord.Trace(hash.substring(0, 32), hash.substring(32, 48), null, null);
    }

    /** The batch as a pending job, with the caller, the time and the upstream of the call that created it. */
    public static CallRecord pending(CallRecord creation, String batchId) {
        LlmCall llm = requireNonNull(creation.llm());
        ResponseMetadata running = new ResponseMetadata(
                false,
                new ResponseMetadata.Names(batchId, null),
                ResponseMetadata.NONE.report(),
                new ResponseMetadata.Finish(List.of(), null, ResponseMetadata.Ending.PENDING, null),
                llm.answer().billing());
        return tagged(creation, batchId).toBuilder()
                .trace(traceOf(batchId))
                .response(new CallRecord.Response(200, Outcome.COMPLETED, NO_TIME))
                .charges(Charges.NONE)
                .llm(new LlmCall(llm.api(), llm.vendor(), llm.operation(), Route.Kind.GENERATE, llm.request(), running))
                .upstream(new Upstream(creation.upstream().uri(), null, null, null, Map.of(), null))
                .build();
    }

    /** The entry of one result of a {@linkplain #pending pending} batch. */
    public static CallRecord result(CallRecord batch, BatchResult result) {
        LlmCall llm = requireNonNull(batch.llm());
        LlmCall asked =
                new LlmCall(result.api(), llm.vendor(), result.operation(), llm.kind(), llm.request(), llm.answer());
        return answered(batch, asked, result.answer(), Outcome.of(200, result.answer()))
                .trace(new CallRecord.Trace(batch.trace().traceId(), result.key(), null, null))
                .build();
    }

    /** The batch's own entry once all its results have entries. It costs nothing. */
    public static CallRecord billed(CallRecord batch) {
        LlmCall llm = requireNonNull(batch.llm());
        ResponseMetadata ended = llm.answer().withEnding(ResponseMetadata.Ending.COMPLETED);
        return batch.toBuilder()
                .llm(new LlmCall(llm.api(), llm.vendor(), llm.operation(), Route.Kind.FREE, llm.request(), ended))
                .build();
    }

    /**
     * The batch's own entry if its results were not read. It is billed from the vendor's total usage, or flagged if
     * that is null.
     */
    public static CallRecord unread(CallRecord batch, @Nullable ResponseMetadata total) {
        LlmCall llm = requireNonNull(batch.llm());
        ResponseMetadata answer = requireNonNullElse(total, llm.answer().withEnding(ResponseMetadata.Ending.UNREAD));
        return answered(batch, llm, answer, UNREAD).build();
    }

    static CallRecord tagged(CallRecord call, String batchId) {
        CapturedHeaders headers = call.headers();
        Map<String, String> tags = new TreeMap<>(headers.tags());
        tags.put(TAG, EntryBounds.cut(batchId, MAX_TAG_BYTES));
        return call.toBuilder().headers(headers.with(headers.collected(), tags)).build();
    }

    /**
     * Adds the answer to the batch's record. If the batch has no deployment, as is usual, the answering model is used.
     */
    private static CallRecord.Builder answered(
            CallRecord batch, LlmCall llm, ResponseMetadata answer, Outcome outcome) {
        String deployment = batch.deployment() != null ? batch.deployment() : EntryBounds.boundName(answer.model());
        List<String> path = new ArrayList<>(batch.executionPath());
        if (!path.isEmpty() && deployment != null) {
            path.set(path.size() - 1, deployment);
        }
        return batch.toBuilder()
                .deployment(deployment)
                .executionPath(path)
                .response(new CallRecord.Response(200, outcome, NO_TIME))
                .charges(Charges.reported(answer.usage(), answer.usageFaults()))
                .llm(llm.withAnswer(answer));
    }
}
