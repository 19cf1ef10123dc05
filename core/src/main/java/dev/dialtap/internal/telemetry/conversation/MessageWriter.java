package dev.dialtap.internal.telemetry.conversation;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.content.Part;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.json.JsonSyntax;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import dev.dialtap.internal.util.Texts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes a valid JSON array within a size limit. To fit, long texts are shortened first, and then the oldest elements
 * are dropped.
 */
record MessageWriter(int maxTextChars) {
    private static final int SHORTEST_TEXT = 256;

    /** Null if there is nothing to write, or if not even the last element fits. */
    static <T> @Nullable String within(int maxBytes, List<T> elements, BiFunction<MessageWriter, T, JsonObject> shape) {
        for (int chars = maxBytes; ; chars = Math.max(SHORTEST_TEXT, chars * 2 / 3)) {
            Deque<String> newest = new ArrayDeque<>();
            int room = maxBytes - 1;
            for (int index = elements.size() - 1; index >= 0 && room >= 0; index--) {
                ByteBuilder json = new ByteBuilder();
                shape.apply(new MessageWriter(chars), elements.get(index)).writeTo(json);
                room -= json.length() + 1;
                if (room >= 0) {
                    newest.addFirst(json.toString());
                }
            }
            if (room >= 0 || chars == SHORTEST_TEXT) {
                return newest.isEmpty() ? null : "[" + String.join(",", newest) + "]";
            }
        }
    }

    JsonObject message(Message message) {
        JsonObject json = new JsonObject();
        JsonArray parts = new JsonArray();
        for (Part part : message.parts()) {
            boolean inOutput = message.finishReason() != null;
            parts.add(inOutput && part instanceof Part.ToolResponse result ? ofVendorsTool(result) : part(part));
        }
        put(json, "role", message.role());
        json.put("parts", parts);
        put(json, "finish_reason", message.finishReason());
        return json;
    }

    JsonObject part(Part part) {
        JsonObject json = new JsonObject();
        if (part instanceof Part.Words words) {
            put(json, "type", words.type());
            put(json, "content", words.content());
        } else if (part instanceof Part.ToolCall call) {
            put(json, "type", "tool_call");
            put(json, "id", call.id());
            put(json, "name", call.name());
            put(json, "arguments", call.arguments());
            if (call.arguments().length() <= maxTextChars && JsonSyntax.isValue(call.arguments())) {
                json.put("arguments", JsonVerbatim.of(call.arguments()));
            }
        } else if (part instanceof Part.ToolResponse result) {
            put(json, "type", "tool_call_response");
            put(json, "id", result.id());
            put(json, "response", result.response());
        } else if (part instanceof Part.Media media) {
            put(json, "type", "blob");
            put(json, "modality", media.modality());
            put(json, "mime_type", media.mediaType());
            put(json, "content", "");
        }
        return json;
    }

    /** Encodes a tool result in a model's answer, which can only come from a tool that the vendor ran. */
    private JsonObject ofVendorsTool(Part.ToolResponse result) {
        JsonObject details = new JsonObject();
        put(details, "type", "tool_result");
        put(details, "response", result.response());
        JsonObject json = new JsonObject();
        put(json, "type", "server_tool_call_response");
        put(json, "id", result.id());
        json.put("server_tool_call_response", details);
        return json;
    }

    private void put(JsonObject json, String name, @Nullable String text) {
        if (text != null) {
            json.put(name, JsonString.escaping(Texts.cut(text, maxTextChars, BodyText.CUT_MARK)));
        }
    }
}
