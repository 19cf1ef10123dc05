package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;

import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import java.util.List;

/**
 * Merges chat deltas into a message. Text is appended, objects merge by name and arrays by {@code index}, and any other
 * value replaces the one before, so a repeated role or name is not doubled.
 */
final class ChatDeltas {
    private static final List<String> TEXTS = List.of(
            "content",
            "arguments",
            "reasoning_content",
            "reasoning",
            "refusal",
            "text",
            "summary",
            "thinking",
            "input",
            "transcript",
            "data");
    private static final int MERGED_DEPTH = 8;

    static final JsonSelector SELECTOR = nested(CONTENT, MERGED_DEPTH);

    private ChatDeltas() {}

    static void mergeMessage(JsonObject message, Json delta, AssembledAnswer assembly) {
        delta.members().forEach((name, value) -> {
            if (name.equals("content") && value instanceof JsonArray) {
                flattenParts(message, value, assembly);
            } else if (name.equals("tool_calls") && value instanceof JsonArray) {
                value.elements().forEach(call -> mergeToolCall(assembly.array(message, name), call, assembly));
            } else if (!name.equals("index")) {
                mergeMember(message, name, value, assembly);
            }
        });
    }

    static void mergeMember(JsonObject target, String name, Json value, AssembledAnswer assembly) {
        if (value instanceof JsonObject) {
            mergeObject(assembly.object(target, name), value, assembly);
        } else if (value instanceof JsonArray) {
            JsonArray array = assembly.array(target, name);
            value.elements().forEach(element -> mergeElement(array, element, assembly));
        } else if (TEXTS.contains(name)) {
            assembly.append(target, name, value);
        } else {
            assembly.set(target, name, value);
        }
    }

    /** Adds what a message always has when it is not streamed. */
    static void complete(JsonObject message) {
        if (message.get("role").isBlank()) {
            message.put("role", JsonString.of("assistant"));
        }
        message.putIfMissing("content", JsonVerbatim.of("null"));
        for (Json element : message.get("tool_calls").elements()) {
            if (element instanceof JsonObject call && call.get("function") instanceof JsonObject function) {
                if (call.get("type").isBlank()) {
                    call.put("type", JsonString.of("function"));
                }
                function.putIfMissing("arguments", JsonString.of(""));
            }
        }
    }

    private static void mergeObject(JsonObject target, Json part, AssembledAnswer assembly) {
        part.members().forEach((name, value) -> mergeMember(target, name, value, assembly));
    }

    private static void mergeElement(JsonArray array, Json part, AssembledAnswer assembly) {
        int index = part.get("index").indexOr(-1);
        if (index < 0) {
            assembly.add(array, part);
        } else {
            Json latest = array.at(index);
            mergeAt(array, index, differ(latest, part, "type") || differ(latest, part, "id"), part, assembly);
        }
    }

    /**
     * Merges a tool call's delta. A named delta starts a new call if its id or name changed, or if it has neither id
     * nor index. The index alone is not enough: Mistral sends none, and Gemini always the same one.
     */
    private static void mergeToolCall(JsonArray calls, Json part, AssembledAnswer assembly) {
        int index = part.get("index").indexOr(calls.lastIndex());
        Json latest = calls.at(index);
        Json function = part.get("function");
        boolean anonymous = part.get("id").isBlank() && part.get("index").isBlank();
        boolean another = !function.get("name").isBlank()
                && (anonymous || differ(latest, part, "id") || differ(latest.get("function"), function, "name"));
        mergeAt(calls, index, another, part, assembly);
    }

    private static void mergeAt(JsonArray array, int index, boolean another, Json part, AssembledAnswer assembly) {
        if (part instanceof JsonObject object) {
            object.remove("index");
            mergeObject(another ? assembly.newElement(array, index) : assembly.element(array, index), part, assembly);
        }
    }

    private static boolean differ(Json one, Json other, String name) {
        return !one.get(name).isBlank()
                && !other.get(name).isBlank()
                && !one.get(name).isSameLeaf(other.get(name));
    }

    /** Mistral mixes strings with lists of text and thinking parts; the log's consumers need one string. */
    private static void flattenParts(JsonObject message, Json parts, AssembledAnswer assembly) {
        for (Json part : parts.elements()) {
            assembly.append(message, "content", part.get("text"));
            Json thinking = part.get("thinking");
            if (thinking instanceof JsonString) {
                assembly.append(message, "reasoning_content", thinking);
            }
            thinking.elements().forEach(thought -> assembly.append(message, "reasoning_content", thought.get("text")));
        }
    }

    private static JsonSelector nested(JsonSelector leaf, int depth) {
        if (depth == 0) {
            return leaf;
        }
        JsonSelector inner = nested(CONTENT, depth - 1);
        return leaf.with(nested(FRAGMENT, depth - 1), TEXTS.toArray(String[]::new))
                .withOthers(inner)
                .withElements(inner);
    }
}
