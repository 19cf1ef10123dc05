package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route.Proof;
import dev.dialtap.internal.protocol.batch.BatchApi;
import dev.dialtap.internal.protocol.batch.BatchPath;
import dev.dialtap.internal.protocol.batch.BatchPath.Action;
import dev.dialtap.internal.protocol.batch.BatchResult;
import dev.dialtap.internal.protocol.batch.BatchStatus;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.protocol.batch.ResultFormat.Answered;
import dev.dialtap.internal.protocol.batch.ResultFormat.Line;
import dev.dialtap.internal.protocol.batch.ResultFormat.NoAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OpenAI's Batch API, which Azure has too. */
public final class OpenAiBatches {
    /** The batch endpoints. Other applications use such paths too, so only the response proves the API. */
    private static final List<BatchApi.Call> CALLS = List.of(
            BatchApi.post("/batches", none -> new BatchPath(Action.CREATE, null, Proof.ANSWER)),
            BatchApi.get("/batches/*", id -> new BatchPath(Action.POLL, id, Proof.ANSWER)),
            BatchApi.post("/batches/*/cancel", id -> new BatchPath(Action.POLL, id, Proof.ANSWER)),
            BatchApi.get("/files/*/content", id -> new BatchPath(Action.FILE, id, Proof.ANSWER)));

    private static final Pattern OUTPUT_NAME = Pattern.compile("filename=\"?(batch_[\\w-]{1,200})_output\\.jsonl");
    private static final Set<String> ENDED = Set.of("completed", "failed", "expired", "cancelled");

    private static final LlmProtocol CHAT = OpenAiChat.PROTOCOL;
    private static final LlmProtocol IMAGES = OpenAiImages.PROTOCOL;
    private static final Map<String, LlmProtocol> BY_OBJECT = Map.of(
            "response", OpenAiResponses.PROTOCOL,
            "list", OpenAiEmbeddings.PROTOCOL,
            "text_completion", OpenAiCompletions.PROTOCOL);

    private static final JsonSelector STATUS = ErrorReader.BODY
            .with(FACT, "id", "status", "model", "output_file_id")
            .with(facts("completed"), "request_counts")
            .with(OpenAiUsage.SELECTOR, "usage");
    private static final JsonSelector ANSWER = BY_OBJECT.values().stream()
            .map(LlmProtocol::bodySelector)
            .reduce(CHAT.bodySelector().and(IMAGES.bodySelector()), JsonSelector::and);
    private static final JsonSelector RESULT = facts("id", "custom_id")
            .with(PRESENCE, "error")
            .with(facts("status_code").with(ANSWER, "body"), "response");

    public static final BatchApi API = new BatchApi(
            new ResultFormat("openai" + ResultFormat.NAME_ENDING, "openai", RESULT, OpenAiBatches::readResult),
            CALLS,
            STATUS,
            OpenAiBatches::readStatus,
            List.of(),
            OpenAiBatches::batchOfFile);

    private OpenAiBatches() {}

    private static @Nullable BatchStatus readStatus(Json answer) {
        String id = answer.get("id").text();
        String status = answer.get("status").text();
        if (id == null || status == null || !answer.get("object").is("batch")) {
            return null;
        }
        String file = answer.get("output_file_id").text();
        Long completed = answer.get("request_counts").get("completed").wholeNumber();
        // If there is a result file, treat a count of 0 as unknown, since a server may not fill the count in.
        Long succeeded = file != null && completed != null && completed == 0 ? null : completed;
        return new BatchStatus(
                id, ENDED.contains(status) ? new BatchStatus.End(file, succeeded, succeeded, totalOf(answer)) : null);
    }

    private static @Nullable String batchOfFile(String disposition) {
        Matcher name = OUTPUT_NAME.matcher(disposition);
        return name.find() ? name.group(1) : null;
    }

    /** Reads one result line. It is recognised by {@code custom_id}, since Azure's lines have no {@code id}. */
    private static Line readResult(Json line) {
        Long status = line.get("response").get("status_code").wholeNumber();
        if (!line.get("custom_id").isKept()
                || (status == null && line.get("error").isBlank())) {
            return NoAnswer.FOREIGN;
        }
        Json body = line.get("response").get("body");
        boolean isModeration = body.get("id").textOrEmpty().startsWith("modr-");
        if (status == null || status / 100 != 2 || isModeration) {
            return NoAnswer.UNBILLED;
        }
        LlmProtocol protocol = BY_OBJECT.getOrDefault(
                body.get("object").textOrEmpty(), body.get("data").isBlank() ? CHAT : IMAGES);
        return new Answered(protocol, body, List.of(line.get("id"), line.get("custom_id")));
    }

    /** The batch's summed usage; null if it states no input tokens. */
    private static @Nullable ResponseMetadata totalOf(Json batch) {
        ResponseMetadata total = MetadataBuilder.ofEmbedded(batch, (answer, metadata) -> {
            metadata.identify(answer);
            OpenAiUsage.read(answer.get("usage"), metadata);
            metadata.billing().serviceTier(BatchResult.TIER);
            metadata.notes().sign(UsageNotes.Sign.BATCH_TOTAL, true);
        });
        Counts usage = total.usage();
        return usage != null && usage.orZero(Quantity.INPUT) > 0 ? total : null;
    }
}
