package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;

import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.Route.Proof;
import dev.dialtap.internal.protocol.batch.BatchApi;
import dev.dialtap.internal.protocol.batch.BatchPath;
import dev.dialtap.internal.protocol.batch.BatchPath.Action;
import dev.dialtap.internal.protocol.batch.BatchStatus;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.protocol.batch.ResultFormat.Answered;
import dev.dialtap.internal.protocol.batch.ResultFormat.Line;
import dev.dialtap.internal.protocol.batch.ResultFormat.NoAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gemini's Batch API. An ended batch has its results inline, or names a file of them. */
public final class GeminiBatches {
    private static final List<BatchApi.Call> CALLS = List.of(
            BatchApi.post(
                    Gemini.MODEL + "{batchGenerateContent,asyncBatchEmbedContent}",
                    model -> new BatchPath(Action.CREATE, model, Proof.PATH)),
            BatchApi.get("/v1{alpha,beta}/batches/*", id -> new BatchPath(Action.POLL, id, Proof.PATH)),
            BatchApi.post("/v1{alpha,beta}/batches/*:cancel", id -> new BatchPath(Action.POLL, id, Proof.PATH)),
            BatchApi.get("/files/*:download", id -> new BatchPath(Action.FILE, "files/" + id, Proof.ANSWER)));

    /** The batch object repeats these results under {@code metadata.output}, which is not read. */
    private static final List<String> INLINE_RESULTS = List.of("response", "inlinedResponses", "inlinedResponses");

    private static final Pattern COUNT = Pattern.compile("\\d{1,18}");
    private static final LlmProtocol GENERATE = Gemini.PROTOCOL;
    private static final LlmProtocol EMBED = GeminiEmbeddings.PROTOCOL;

    private static final JsonSelector STATUS = GoogleErrors.BODY
            .with(FACT, "{name,done,response.responsesFile}")
            .with(FACT, "metadata.{output.responsesFile,batchStats.successfulRequestCount}");
    private static final JsonSelector ANSWER =
            GENERATE.bodySelector().and(EMBED.bodySelector()).with(PRESENCE, "embedding");
    private static final JsonSelector RESULT =
            ANSWER.with(FACT, "key").with(PRESENCE, "status", "done").with(ANSWER, "response");

    public static final BatchApi API = new BatchApi(
            new ResultFormat("gemini" + ResultFormat.NAME_ENDING, "google", RESULT, GeminiBatches::readResult),
            CALLS,
            STATUS,
            GeminiBatches::readStatus,
            INLINE_RESULTS,
            disposition -> null);

    private GeminiBatches() {}

    private static @Nullable BatchStatus readStatus(Json answer) {
        String name = answer.get("name").text();
        if (name == null || !name.startsWith("batches/")) {
            return null;
        }
        Json metadata = answer.get("metadata");
        Json file = answer.get("response")
                .get("responsesFile")
                .or(metadata.get("output").get("responsesFile"));
        Json stats = metadata.get("batchStats");
        Long succeeded = stats.isKept() ? count(stats.get("successfulRequestCount")) : null;
        // Expect only the successful requests' lines, since failed requests may or may not have one.
        return new BatchStatus(
                name,
                answer.get("done").isTrue() ? new BatchStatus.End(file.text(), succeeded, succeeded, null) : null);
    }

    /** A line holds its answer in {@code response}, or is the answer or the error itself. */
    private static Line readResult(Json line) {
        if (line.get("done").isKept()) {
            return NoAnswer.FOREIGN;
        }
        Json answer = line.get("response").or(line);
        if (!answer.get("embedding").isBlank()) {
            return new Answered(EMBED, answer, List.of(line.get("key")));
        }
        if (!answer.get("usageMetadata").or(answer.get("candidates")).isBlank()) {
            return new Answered(GENERATE, answer, List.of(line.get("key")));
        }
        Json failure =
                answer.get("error").or(line.get("error")).or(line.get("status")).or(line.get("code"));
        return failure.isBlank() ? NoAnswer.FOREIGN : NoAnswer.UNBILLED;
    }

    /** Protocol Buffers write a 64-bit count as a string, and leave out a count of 0. */
    private static @Nullable Long count(Json value) {
        String digits = value.isKept() ? value.text() : "0";
        return digits != null && COUNT.matcher(digits).matches() ? Long.valueOf(digits) : value.wholeNumber();
    }
}
