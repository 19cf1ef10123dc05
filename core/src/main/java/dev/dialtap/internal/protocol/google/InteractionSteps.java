package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;

import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;

/** Builds an interaction's {@code steps} from the events of its stream. */
final class InteractionSteps {
    private static final String PARTIAL_ARGUMENTS = "partial_arguments";
    private static final JsonSelector OBJECT = CONTENT.withOthers(CONTENT);

    static final JsonSelector STEP = OBJECT.with(CONTENT.withElements(OBJECT), "content", "summary");
    static final JsonSelector DELTA = OBJECT.with(FACT, "type").with(FRAGMENT, "text", "arguments");

    private InteractionSteps() {}

    static void add(Json event, AssembledAnswer assembly) {
        JsonObject step = assembly.block(assembly.root(), "steps", event.get("index"));
        Json delta = event.get("delta");
        switch (delta.get("type").textOrEmpty()) {
            case "text" -> addText(assembly.array(step, "content"), delta, assembly);
            case "image", "audio", "video", "document" -> assembly.add(assembly.array(step, "content"), delta);
            case "arguments_delta" -> assembly.append(step, PARTIAL_ARGUMENTS, delta.get("arguments"));
            case "thought_summary" -> assembly.add(assembly.array(step, "summary"), delta.get("content"));
            default -> assembly.setAllBut(step, delta, "type");
        }
    }

    static void complete(JsonObject interaction) {
        for (Json step : interaction.get("steps").elements()) {
            AssembledAnswer.parseJoined(step, PARTIAL_ARGUMENTS, "arguments");
        }
    }

    private static void addText(JsonArray content, Json delta, AssembledAnswer assembly) {
        if (content.at(content.lastIndex()) instanceof JsonObject last && last.get("text") instanceof JsonString) {
            assembly.append(last, "text", delta.get("text"));
        } else {
            assembly.add(content, delta);
        }
    }
}
