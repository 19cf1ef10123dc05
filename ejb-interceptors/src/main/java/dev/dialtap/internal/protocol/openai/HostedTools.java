package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.usage.Quantity.CODE_EXECUTION;
import static dev.dialtap.internal.usage.Quantity.FILE_SEARCH;
import static dev.dialtap.internal.usage.Quantity.IMAGE_OUTPUT;
import static dev.dialtap.internal.usage.Quantity.INPUT;
import static dev.dialtap.internal.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.usage.Quantity.WEB_SEARCH;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.BillingBuilder;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.usage.Counts;
import dev.dialtap.internal.usage.ModelStep;
import dev.dialtap.internal.usage.Quantity;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tools that OpenAI runs for one response, and bills beside its {@code usage}. */
final class HostedTools {
    private static final int MAX_ITEMS = 4_096;
    private static final List<Quantity> CALLS = List.of(WEB_SEARCH, FILE_SEARCH, CODE_EXECUTION);

    // By output index, since a stream shows an item when it is done and again in its last event.
    private final Map<Integer, Quantity> items = new HashMap<>();
    private @Nullable Long statedSearches;
    private @Nullable Counts imageTokens;
    private @Nullable String imageModel;

    /** @param rest what becomes of the members that hold no fact */
    static JsonSelector selectInResponse(JsonSelector response, JsonSelector rest) {
        JsonSelector object = rest.withOthers(rest);
        JsonSelector toolUsage = object.with(object.with(JsonSelector.FACT, "num_requests"), "web_search")
                .with(
                        rest == JsonSelector.SKIPPED ? OpenAiUsage.SELECTOR : OpenAiUsage.SELECTOR_WITH_CONTENT,
                        "image_gen");
        return response.with(toolUsage, "tool_usage")
                .with(rest.withElements(selectInItem(object, rest)), "output")
                .with(rest.withElements(object.with(JsonSelector.FACT, "model")), "tools");
    }

    static JsonSelector selectInItem(JsonSelector item, JsonSelector rest) {
        return item.with(JsonSelector.FACT, "type")
                .with(rest.with(JsonSelector.FACT, "type").withOthers(rest), "action");
    }

    void readResponse(Json response, MetadataBuilder metadata) {
        int index = 0;
        for (Json item : response.get("output").elements()) {
            note(index++, item);
        }
        // The image tool is the only one that names a model.
        for (Json tool : response.get("tools").elements()) {
            imageModel = MetadataBuilder.latest(imageModel, tool.get("model").text());
        }
        Json stated = response.get("tool_usage");
        statedSearches = MetadataBuilder.latest(
                statedSearches, metadata.counts().read(stated.get("web_search"), "num_requests"));
        if (!stated.get("image_gen").isBlank()) {
            imageTokens = OpenAiUsage.parse(stated.get("image_gen"), metadata.counts());
        }
        report(metadata.billing());
    }

    void readItem(Json index, Json item, MetadataBuilder metadata) {
        note(index.indexOr(items.size()), item);
        report(metadata.billing());
    }

    private void note(int index, Json item) {
        Quantity billed = switch (requireNonNullElse(item.get("type").text(), "")) {
            // Opening a page, or finding text in one, is free.
            case "web_search_call" ->
                requireNonNullElse(item.get("action").get("type").text(), "search")
                                .equals("search")
                        ? WEB_SEARCH
                        : null;
            case "file_search_call" -> FILE_SEARCH;
            case "code_interpreter_call" -> CODE_EXECUTION;
            case "image_generation_call" -> IMAGE_OUTPUT;
            default -> null;
        };
        if (billed != null && items.size() < MAX_ITEMS) {
            items.put(index, billed);
        }
    }

    private void report(BillingBuilder billing) {
        for (Quantity tool : CALLS) {
            billing.toolCalls(tool, Collections.frequency(items.values(), tool));
        }
        if (statedSearches != null) {
            billing.toolCalls(WEB_SEARCH, statedSearches);
        }
        if (imageTokens != null && imageTokens.orZero(INPUT) + imageTokens.orZero(OUTPUT) > 0) {
            billing.steps(List.of(new ModelStep(ModelStep.IMAGE_TOOL, imageModel, imageTokens)));
        } else if (items.containsValue(IMAGE_OUTPUT)) {
            billing.steps(List.of(new ModelStep(ModelStep.IMAGE_TOOL, imageModel, Counts.NONE)));
        }
    }
}
