package dev.dialtap.internal.protocol.anthropic;

import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.ErrorReader;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Anthropic's Message Batches. */
public final class AnthropicBatches {
    private static final List<BatchApi.Call> CALLS = List.of(
            BatchApi.post("/v1/messages/batches", none -> new BatchPath(Action.CREATE, null, Proof.PATH)),
            BatchApi.get("/v1/messages/batches/*", id -> new BatchPath(Action.POLL, id, Proof.PATH)),
            BatchApi.post("/v1/messages/batches/*/cancel", id -> new BatchPath(Action.POLL, id, Proof.PATH)),
            BatchApi.get("/v1/messages/batches/*/results", id -> new BatchPath(Action.RESULTS, id, Proof.PATH)));

    private static final Set<String> UNBILLED = Set.of("errored", "canceled", "expired");
    private static final LlmProtocol MESSAGES = AnthropicMessages.PROTOCOL;

    private static final JsonSelector STATUS = ErrorReader.BODY
            .with(FACT, "id", "processing_status")
            .with(facts("succeeded", "errored", "canceled", "expired"), "request_counts");
    private static final JsonSelector RESULT =
            facts("custom_id").with(facts("type").with(MESSAGES.bodySelector(), "message"), "result");

    public static final BatchApi API = new BatchApi(
            new ResultFormat("anthropic" + ResultFormat.NAME_ENDING, "anthropic", RESULT, AnthropicBatches::readResult),
            CALLS,
            STATUS,
            AnthropicBatches::readStatus,
            List.of(),
            disposition -> null);

    private AnthropicBatches() {}

    private static @Nullable BatchStatus readStatus(Json answer) {
        String id = answer.get("id").text();
        String status = answer.get("processing_status").text();
        if (id == null || status == null) {
            return null;
        }
        Json counts = answer.get("request_counts");
        Long succeeded = counts.get("succeeded").wholeNumber();
        Long lines = succeeded;
        for (String unbilled : UNBILLED) {
            lines = Counts.sum(lines, counts.get(unbilled).wholeNumber());
        }
        return new BatchStatus(id, status.equals("ended") ? new BatchStatus.End(null, lines, succeeded, null) : null);
    }

    private static Line readResult(Json line) {
        String type = line.get("result").get("type").textOrEmpty();
        if (type.equals("succeeded")) {
            return new Answered(MESSAGES, line.get("result").get("message"), List.of(line.get("custom_id")));
        }
        return UNBILLED.contains(type) ? NoAnswer.UNBILLED : NoAnswer.FOREIGN;
    }
}
