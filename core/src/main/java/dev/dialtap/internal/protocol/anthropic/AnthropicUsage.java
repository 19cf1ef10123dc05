package dev.dialtap.internal.protocol.anthropic;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_1H;
import static dev.dialtap.internal.billing.usage.Quantity.CODE_EXECUTION;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.NotesBuilder;
import dev.dialtap.internal.protocol.StatedCost;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Anthropic's running totals, plus the steps that those totals leave out. */
final class AnthropicUsage {
    private static final UsageMembers COUNTS = StatedCost.MEMBERS
            .and("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
            .and(UsageMembers.of("ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens"), "cache_creation")
            .and(UsageMembers.of("thinking_tokens"), "output_tokens_details")
            .and(UsageMembers.of("{web_search,code_execution,web_fetch,tool_search}_requests"), "server_tool_use")
            // Proxies add the total.
            .and("total_tokens");
    private static final UsageMembers MEMBERS = COUNTS.and("service_tier", "inference_geo", "speed", "fallback_credit")
            .and(COUNTS.and("type", "model"), "iterations");

    static final JsonSelector SELECTOR = MEMBERS.selector();

    private static final Set<String> STEP_TYPES =
            Set.of("message", "fallback_message", "compaction", "advisor_message");
    private static final List<Quantity> INPUT_CLASSES = List.of(INPUT, CACHE_READ, CACHE_WRITE);

    // In these two fields, INPUT is Anthropic's own count, which excludes cache reads and writes.
    private Counts totals = Counts.NONE;
    private Counts compactions = Counts.NONE;

    final Refusals refusals = new Refusals();

    void read(Json report, MetadataBuilder metadata) {
        totals = updated(totals, parse(report, metadata.counts()));
        if (!report.get("iterations").elements().isEmpty()) {
            readSteps(report.get("iterations"), metadata);
        }
        metadata.billing().serviceTier(report.get("service_tier").text());
        metadata.billing().region(report.get("inference_geo").text());
        metadata.billing().speed(report.get("speed").text());
        metadata.billing().statedCost(StatedCost.read(report));
        MEMBERS.noteUnknown(report, "", metadata.notes());
        Counts all = withAllInput(totals.plus(compactions));
        if (all.has(INPUT) && all.has(OUTPUT)) {
            all = all.with(TOTAL, all.orZero(INPUT) + all.orZero(OUTPUT));
        }
        if (all.has(INPUT) || all.has(OUTPUT)) {
            metadata.usage(all);
        }
    }

    private static Counts parse(Json report, CountReader counts) {
        return Counts.builder()
                .put(INPUT, counts.read(report, "input_tokens"))
                .put(CACHE_READ, counts.read(report, "cache_read_input_tokens"))
                .put(CACHE_WRITE, counts.read(report, "cache_creation_input_tokens"))
                .put(CACHE_WRITE_1H, counts.read(report.get("cache_creation"), "ephemeral_1h_input_tokens"))
                .put(OUTPUT, counts.read(report, "output_tokens"))
                .put(REASONING, counts.read(report.get("output_tokens_details"), "thinking_tokens"))
                .put(WEB_SEARCH, counts.read(report.get("server_tool_use"), "web_search_requests"))
                .put(CODE_EXECUTION, counts.read(report.get("server_tool_use"), "code_execution_requests"))
                .build();
    }

    /**
     * Merges a later report. Proxies send 0 for unknown, so a 0 is ignored unless it is an input count and another one
     * grew.
     */
    private static Counts updated(Counts earlier, Counts later) {
        boolean moved = INPUT_CLASSES.stream().anyMatch(input -> later.orZero(input) > earlier.orZero(input));
        Counts.Builder merged = earlier.toBuilder();
        later.known().forEach((quantity, count) -> {
            if (count > 0 || !earlier.has(quantity) || (moved && INPUT_CLASSES.contains(quantity))) {
                merged.put(quantity, count);
            }
        });
        return merged.build();
    }

    /** Reads the usage's steps. Each report lists all steps so far. */
    private void readSteps(Json steps, MetadataBuilder metadata) {
        String fallbackModel = null;
        for (Json step : steps.elements()) {
            if (step.get("type").is("fallback_message")) {
                metadata.answeredBy(step.get("model"));
                fallbackModel = step.get("model").textOrEmpty();
            }
        }
        compactions = Counts.NONE;
        List<ModelStep> others = new ArrayList<>();
        List<String> declined = new ArrayList<>();
        NotesBuilder notes = metadata.notes();
        for (Json step : steps.elements()) {
            String type = step.get("type").textOrEmpty();
            String model = step.get("model").text();
            if (!STEP_TYPES.contains(type)) {
                notes.unknown("iterations." + type, 1);
            } else if (type.equals("compaction")) {
                compactions = compactions.plus(parse(step, metadata.counts()));
            } else if (type.equals("advisor_message")) {
                others.add(new ModelStep(ModelStep.ADVISOR, model, withAllInput(parse(step, metadata.counts()))));
            } else if (fallbackModel != null
                    && (type.equals("message") || !fallbackModel.equals(requireNonNullElse(model, "")))) {
                // After a fallback the totals cover only the last model, so earlier attempts are counted separately.
                if (!declined.contains(requireNonNullElse(model, ""))) {
                    declined.add(requireNonNullElse(model, ""));
                }
                Counts attempt = withAllInput(parse(step, metadata.counts()));
                if (attempt.orZero(OUTPUT) > 0 || refusals.isAttemptBilled(declined.size() - 1, notes)) {
                    others.add(new ModelStep(ModelStep.ATTEMPT, model, attempt));
                }
            }
        }
        metadata.billing().steps(others);
        notes.compactionInput(withAllInput(compactions).orZero(INPUT));
    }

    private static Counts withAllInput(Counts own) {
        return own.has(INPUT)
                ? own.with(INPUT, own.orZero(INPUT) + own.orZero(CACHE_READ) + own.orZero(CACHE_WRITE))
                : own;
    }
}
