package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;

import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** Builds a Responses stream's {@code output} from its item events, for when no terminal event brings it whole. */
final class ResponseItems {
    private static final JsonSelector PART =
            CONTENT.with(CONTENT.withElements(CONTENT), "annotations").withOthers(CONTENT);
    private static final JsonSelector ITEM = HostedTools.selectInItem(CONTENT, CONTENT)
            .with(CONTENT.withElements(PART), "content", "summary")
            .withOthers(CONTENT);

    private final Json event;
    private final AssembledAnswer assembly;

    ResponseItems(Json event, AssembledAnswer assembly) {
        this.event = event;
        this.assembly = assembly;
    }

    static JsonSelector withItemEvents(JsonSelector event) {
        return event.with(FACT, "output_index", "content_index", "summary_index")
                .with(FRAGMENT, "delta")
                .with(ITEM, "item")
                .with(PART, "part")
                .with(CONTENT, "annotation");
    }

    void merge(String type) {
        switch (type) {
            case "response.output_text.delta" -> append(part("message", "content", "output_text"), "text");
            case "response.refusal.delta" -> append(part("message", "content", "refusal"), "refusal");
            case "response.reasoning_text.delta" -> append(part("reasoning", "content", "reasoning_text"), "text");
            case "response.reasoning_summary_text.delta" ->
                append(part("reasoning", "summary", "summary_text"), "text");
            case "response.function_call_arguments.delta" -> append(item("function_call"), "arguments");
            case "response.mcp_call_arguments.delta" -> append(item("mcp_call"), "arguments");
            case "response.custom_tool_call_input.delta" -> append(item("custom_tool_call"), "input");
            case "response.code_interpreter_call_code.delta" -> append(item("code_interpreter_call"), "code");
            case "response.output_item.added" ->
                assembly.startBlock(assembly.root(), "output", event.get("output_index"), event.get("item"));
            case "response.output_item.done" -> {
                JsonArray output = assembly.array(assembly.root(), "output");
                assembly.replace(output, event.get("output_index").indexOr(output.lastIndex()), event.get("item"));
            }
            case "response.content_part.added", "response.content_part.done" -> replacePart("message", "content");
            case "response.reasoning_summary_part.added", "response.reasoning_summary_part.done" ->
                replacePart("reasoning", "summary");
            case "response.output_text.annotation.added" ->
                assembly.add(
                        assembly.array(part("message", "content", "output_text"), "annotations"),
                        event.get("annotation"));
            default -> {}
        }
    }

    private void append(JsonObject target, String name) {
        assembly.append(target, name, event.get("delta"));
    }

    private void replacePart(String itemType, String list) {
        assembly.replace(assembly.array(item(itemType), list), partIndex(list), event.get("part"));
    }

    /**
     * The event's output item. It gets this type if it has none, as in a stream that was resumed after the item's first
     * event.
     */
    private JsonObject item(String type) {
        JsonObject item = assembly.block(assembly.root(), "output", event.get("output_index"));
        assembly.assume(item, "type", type);
        return item;
    }

    private JsonObject part(String itemType, String list, String type) {
        JsonObject part = assembly.element(assembly.array(item(itemType), list), partIndex(list));
        assembly.assume(part, "type", type);
        return part;
    }

    private int partIndex(String list) {
        return event.get(list.equals("summary") ? "summary_index" : "content_index")
                .indexOr(0);
    }
}
