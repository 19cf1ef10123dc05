package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PADDING;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** Builds the message of a Converse stream from the events of its content blocks. */
final class ConverseBlocks {
    private static final String PARTIAL_INPUT = "partial_input";

    static final JsonSelector SELECTOR = facts("contentBlockIndex")
            .with(CONTENT, "start.{*,toolUse.*}", "delta.*")
            .with(FRAGMENT, "delta.{text,toolUse.input}", "delta.reasoningContent.{text,signature,redactedContent}")
            .with(PADDING, "p");

    private ConverseBlocks() {}

    /** The text, reasoning or tool call that an event brings. */
    static Json output(Json event) {
        Json delta = event.get("contentBlockDelta").get("delta");
        return delta.get("text")
                .or(delta.get("reasoningContent").get("text"))
                .or(event.get("contentBlockStart").get("start").get("toolUse").get("name"));
    }

    static void merge(Json event, AssembledAnswer assembly) {
        if (event.get("messageStart") instanceof JsonObject start) {
            assembly.setAll(message(assembly), start);
        } else if (event.get("contentBlockStart") instanceof JsonObject start) {
            assembly.setAll(block(start, assembly), start.get("start"));
        } else if (event.get("contentBlockDelta") instanceof JsonObject change) {
            JsonObject block = block(change, assembly);
            change.get("delta").members().forEach((name, value) -> mergeDelta(block, name, value, assembly));
        }
    }

    static void complete(JsonObject answer) {
        for (Json block : answer.get("output").get("message").get("content").elements()) {
            if (block.get("toolUse") instanceof JsonObject toolUse) {
                AssembledAnswer.parseJoined(toolUse, PARTIAL_INPUT, "input");
                toolUse.putIfMissing("input", new JsonObject());
            }
        }
    }

    private static void mergeDelta(JsonObject block, String name, Json value, AssembledAnswer assembly) {
        switch (name) {
            case "text" -> assembly.append(block, name, value);
            case "toolUse" -> assembly.append(assembly.object(block, name), PARTIAL_INPUT, value.get("input"));
            case "reasoningContent" -> {
                JsonObject reasoning = assembly.object(block, name);
                value.members()
                        .forEach((member, piece) -> assembly.append(
                                member.equals("redactedContent")
                                        ? reasoning
                                        : assembly.object(reasoning, "reasoningText"),
                                member,
                                piece));
            }
            case "citation" -> assembly.add(assembly.array(block, "citations"), value);
            default -> assembly.set(block, name, value);
        }
    }

    private static JsonObject message(AssembledAnswer assembly) {
        return assembly.object(assembly.object(assembly.root(), "output"), "message");
    }

    private static JsonObject block(Json event, AssembledAnswer assembly) {
        return assembly.block(message(assembly), "content", event.get("contentBlockIndex"));
    }
}
