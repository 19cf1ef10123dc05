package dev.dialtap.internal.protocol.openai;

import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonArray;
import dev.dialtap.internal.json.JsonObject;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.json.JsonString;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;

/** OpenAI Responses. */
public final class OpenAiResponsesProtocol implements LlmProtocol {
    private static final JsonSelector REQUEST = JsonSelector.facts(
                    "model",
                    "stream",
                    "background",
                    "max_output_tokens",
                    "temperature",
                    "top_p",
                    "previous_response_id")
            .with(JsonSelector.facts("effort"), "reasoning")
            .with(JsonSelector.SKIPPED.with(JsonSelector.facts("type"), "format"), "text");

    private static final JsonSelector BODY =
            ErrorReader.BODY.with(JsonSelector.FACT, "id", "model", "status").with(OpenAiUsage.SHAPE, "usage");

    private static final JsonSelector RESPONSE = JsonSelector.facts("id", "model", "status")
            .with(ErrorReader.ERROR_WITH_CONTENT, "error")
            .with(OpenAiUsage.SHAPE_WITH_CONTENT, "usage")
            .withOthers(JsonSelector.CONTENT);
    private static final JsonSelector EVENT = ResponseItems.withItemEvents(ErrorReader.EVENT)
            .with(RESPONSE, "response")
            .with(JsonSelector.PADDING, "sequence_number", "obfuscation");

    private static final Map<String, Ending> ENDING_BY_STATUS = Map.of(
            "completed", Ending.COMPLETED,
            "incomplete", Ending.INCOMPLETE,
            "cancelled", Ending.INCOMPLETE,
            "failed", Ending.FAILED,
            "queued", Ending.PENDING,
            "in_progress", Ending.PENDING);
    private static final Map<String, String> STATUS_BY_TERMINAL_EVENT = Map.of(
            "response.completed", "completed",
            "response.done", "completed",
            "response.incomplete", "incomplete",
            "response.cancelled", "cancelled",
            "response.failed", "failed");

    @Override
    public JsonSelector requestShape() {
        return REQUEST;
    }

    @Override
    public JsonSelector bodyShape() {
        return BODY;
    }

    @Override
    public JsonSelector eventShape() {
        return EVENT;
    }

    @Override
    public void readBody(Json response, MetadataBuilder facts) {
        facts.identify(response);
        OpenAiUsage.read(response.get("usage"), facts);
        String kind = response.get("object").text();
        if (kind != null && (kind.equals("response") || kind.startsWith("response."))) {
            facts.recognized();
        }
        String status = response.get("status").text();
        if (status != null) {
            facts.status(status, ENDING_BY_STATUS.get(status));
        }
    }

    @Override
    public void readEvent(Json event, MetadataBuilder facts) {
        Json response = event.get("response");
        readBody(response, facts);
        ErrorReader.readMember(response, facts);
        if (typeOf(event).startsWith("response.")) {
            facts.recognized();
        }
        String implied = STATUS_BY_TERMINAL_EVENT.get(typeOf(event));
        if (implied != null) {
            facts.terminated();
            String stated = response.get("status").text();
            if (stated == null || ENDING_BY_STATUS.get(stated) == Ending.PENDING) {
                facts.status(implied, ENDING_BY_STATUS.get(implied));
            }
        }
        facts.output(event.get("delta"));
        facts.output(event.get("item").get("name"));
        facts.output(response.get("output"));
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        String type = typeOf(event);
        // The last snapshot's output replaces the merged items, unless it is empty, as the ChatGPT backend's is.
        event.get("response").members().forEach((name, value) -> {
            if (!name.equals("output") || value.isBlank() || STATUS_BY_TERMINAL_EVENT.containsKey(type)) {
                assembly.set(assembly.root(), name, value);
            }
        });
        ResponseItems.merge(type, event, assembly);
    }

    @Override
    public void complete(JsonObject answer) {
        answer.putIfMissing("object", JsonString.of("response"));
        if (answer.get("output").isBlank()) {
            answer.put("output", new JsonArray());
        }
    }

    private static String typeOf(Json event) {
        return requireNonNullElse(event.get("type").text(), "");
    }
}
