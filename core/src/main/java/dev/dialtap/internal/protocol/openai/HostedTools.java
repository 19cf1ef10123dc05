package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.billing.usage.Quantity.CODE_EXECUTION;
import static dev.dialtap.internal.billing.usage.Quantity.FILE_SEARCH;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import dev.dialtap.internal.protocol.BillingBuilder;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.NotesBuilder;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the tools that OpenAI runs for one response. They are billed on top of its {@code usage}. */
final class HostedTools {
    private static final int MAX_ITEMS = 4_096;
    private static final int MAX_TYPE_LENGTH = 96;
    private static final String IMAGE_CALL = "image_generation_call";
    private static final Map<String, Quantity> PRICED = Map.of(
            "web_search_call", WEB_SEARCH, "file_search_call", FILE_SEARCH, "code_interpreter_call", CODE_EXECUTION);
    /** The caller runs these tools, or they cost only their tokens. */
    private static final Set<String> FREE = Set.of(
            "function_call",
            "custom_tool_call",
            "computer_call",
            "local_shell_call",
            "shell_call",
            "apply_patch_call",
            "mcp_call",
            "tool_search_call");
    /** An answer has a shell's output only if the shell ran in the vendor's container, which is billed. */
    private static final String HOSTED_SHELL = "shell_call_output";

    private static final UsageMembers TOOL_USAGE =
            UsageMembers.of().and(UsageMembers.of("num_requests"), "web_search").and(OpenAiUsage.MEMBERS, "image_gen");

    // The output indexes already counted. A stream sends each item twice: when it is done, and in the last event.
    private final Set<Integer> items = new HashSet<>();
    private final Map<String, Integer> callsByType = new HashMap<>();
    private @Nullable Long statedSearches;
    private @Nullable Counts imageTokens;
    private @Nullable String imageModel;

    /** @param rest the selector for members that hold no metadata */
    static JsonSelector selectInResponse(JsonSelector response, JsonSelector rest) {
        JsonSelector object = rest.withOthers(rest);
        return response.with(TOOL_USAGE.selector(), "tool_usage")
                .with(rest.withElements(selectInItem(object, rest)), "output")
                .with(rest.withElements(object.with(FACT, "model", "type")), "tools");
    }

    static JsonSelector selectInItem(JsonSelector item, JsonSelector rest) {
        return item.with(FACT, "type").with(rest.with(FACT, "type").withOthers(rest), "action");
    }

    /** Reads the {@code tools} of a request, or an answer's copy of them. */
    static void readOffered(Json holder, NotesBuilder notes) {
        for (Json tool : holder.get("tools").elements()) {
            if (tool.get("type").textOrEmpty().startsWith("web_search_preview")) {
                notes.sign(Sign.PREVIEW_SEARCH, true);
            }
        }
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
        readOffered(response, metadata.notes());
        Json stated = response.get("tool_usage");
        TOOL_USAGE.noteUnknown(stated, "tool_usage.", metadata.notes());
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
        String type = item.get("type").textOrEmpty();
        // Opening a page, or finding text in one, is free.
        boolean onlyBrowsed = type.equals("web_search_call")
                && !requireNonNullElse(item.get("action").get("type").text(), "search")
                        .equals("search");
        boolean mayCost = (type.endsWith("_call") && !FREE.contains(type) && !onlyBrowsed) || type.equals(HOSTED_SHELL);
        if (mayCost && type.length() <= MAX_TYPE_LENGTH && items.size() < MAX_ITEMS && items.add(index)) {
            callsByType.merge(type, 1, Integer::sum);
        }
    }

    private void report(BillingBuilder billing) {
        callsByType.forEach((type, calls) -> {
            Quantity priced = PRICED.get(type);
            if (priced != null) {
                billing.toolCalls(priced, calls);
            } else if (!type.equals(IMAGE_CALL)) {
                billing.notes().unknown(type, calls);
            }
        });
        if (statedSearches != null) {
            billing.toolCalls(WEB_SEARCH, statedSearches);
        }
        if (imageTokens != null && imageTokens.orZero(INPUT) + imageTokens.orZero(OUTPUT) > 0) {
            billing.steps(List.of(new ModelStep(ModelStep.IMAGE_TOOL, imageModel, imageTokens)));
        } else if (callsByType.containsKey(IMAGE_CALL)) {
            billing.steps(List.of(new ModelStep(ModelStep.IMAGE_TOOL, imageModel, Counts.NONE)));
        }
    }
}
