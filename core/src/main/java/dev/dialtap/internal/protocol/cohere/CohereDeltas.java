package dev.dialtap.internal.protocol.cohere;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** Builds the message of a Cohere stream. Each delta has one element of one of its lists, or a piece of one. */
final class CohereDeltas {

    static final JsonSelector SELECTOR = SKIPPED.with(
                    CONTENT, "{content,tool_calls,tool_calls.function}.*", "citations")
            .with(FRAGMENT, "content.{text,thinking}", "tool_calls.function.arguments", "tool_plan");

    private CohereDeltas() {}

    static Json output(Json delta) {
        Json content = delta.get("content");
        return content.first("text", "thinking")
                .or(delta.get("tool_plan"))
                .or(delta.get("tool_calls").get("function").get("name"));
    }

    static void merge(Json event, AssembledAnswer assembly) {
        event.get("delta").get("message").members().forEach((name, value) -> {
            JsonObject message = assembly.object(assembly.root(), "message");
            switch (name) {
                case "tool_plan" -> assembly.append(message, name, value);
                case "citations" -> assembly.add(assembly.array(message, name), value);
                default -> mergePiece(assembly.block(message, name, event.get("index")), value, assembly);
            }
        });
    }

    private static void mergePiece(JsonObject target, Json piece, AssembledAnswer assembly) {
        piece.members().forEach((name, value) -> {
            switch (name) {
                case "function" -> mergeFunction(assembly.object(target, name), value, assembly);
                case "text", "thinking" -> assembly.append(target, name, value);
                default -> assembly.set(target, name, value);
            }
        });
    }

    private static void mergeFunction(JsonObject function, Json piece, AssembledAnswer assembly) {
        assembly.set(function, "name", piece.get("name"));
        assembly.append(function, "arguments", piece.get("arguments"));
    }
}
