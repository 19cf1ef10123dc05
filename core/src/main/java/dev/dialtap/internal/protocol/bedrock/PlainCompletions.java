package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;

/**
 * Reads the answers of Titan, Llama, Mistral, DeepSeek and Command on Bedrock: a text and its finish reason, or a list
 * of those.
 */
final class PlainCompletions {
    private static final String[] TEXTS = {"text", "outputText", "generation", "completion"};
    private static final String[] REASONS = {"stop_reason", "completionReason", "finish_reason"};
    private static final String[] LISTS = {"outputs", "results", "generations", "choices"};
    private static final String[] INPUT_COUNTS = {"prompt_token_count", "inputTextTokenCount"};
    private static final String[] OUTPUT_COUNTS = {"generation_token_count", "totalOutputTextTokenCount"};

    static final JsonSelector BODY = select(facts(REASONS).with(FACT, "tokenCount"));
    static final JsonSelector EVENT = select(facts(REASONS).with(FRAGMENT, TEXTS));

    private PlainCompletions() {}

    /** Reads an answer or event, and returns whether it had a finish reason in one of these formats. */
    static boolean read(Json answer, MetadataBuilder metadata) {
        boolean known = readChoice(0, answer, metadata);
        Long output = metadata.counts().read(answer, OUTPUT_COUNTS);
        int index = 0;
        for (Json choice : answer.first(LISTS).elements()) {
            known |= readChoice(index++, choice, metadata);
            output = Counts.sum(output, metadata.counts().read(choice, "tokenCount"));
        }
        Long input = metadata.counts().read(answer, INPUT_COUNTS);
        if (input != null || output != null) {
            // In a stream, only the first event has the input count, and each event has the output count so far.
            Counts earlier = requireNonNullElse(metadata.usage(), Counts.NONE);
            metadata.usage(Counts.ofSides(
                    MetadataBuilder.latest(earlier.get(INPUT), input),
                    MetadataBuilder.latest(earlier.get(OUTPUT), output)));
        }
        return known;
    }

    static void merge(JsonObject target, Json piece, AssembledAnswer assembly) {
        for (String name : TEXTS) {
            assembly.append(target, name, piece.get(name));
        }
        for (String name : REASONS) {
            assembly.set(target, name, piece.get(name));
        }
        for (String name : LISTS) {
            int index = 0;
            for (Json choice : piece.get(name).elements()) {
                merge(assembly.element(assembly.array(target, name), index++), choice, assembly);
            }
        }
    }

    private static boolean readChoice(int index, Json choice, MetadataBuilder metadata) {
        metadata.output(choice.first(TEXTS));
        metadata.finished(index, choice.first(REASONS));
        return choice.first(REASONS).text() != null;
    }

    private static JsonSelector select(JsonSelector choice) {
        return choice.with(SKIPPED.withElements(choice), LISTS)
                .with(FACT, INPUT_COUNTS)
                .with(FACT, OUTPUT_COUNTS);
    }
}
