package dev.dialtap.internal.protocol.anthropic;

import dev.dialtap.internal.protocol.NotesBuilder;
import dev.dialtap.internal.protocol.json.Json;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Tells whether a refusal that came before any output is billed, which depends on its category. */
final class Refusals {
    private static final int MAX_FALLBACKS = 16;
    private static final Set<String> BILLED = Set.of("bio", "frontier_llm", "reasoning_extraction");
    private static final Set<String> FREE = Set.of("", "cyber", "cryptanalysis", "general_harms");

    // Refusal categories, by the index of the fallback block that follows each declined attempt.
    private final SortedMap<Integer, String> categories = new TreeMap<>();

    /** Whether the refusal is billed. An unknown category counts as billed, and the price is flagged. */
    static boolean isBilled(Json details, NotesBuilder notes) {
        return isBilled(categoryOf(details), notes);
    }

    void readBlock(int index, Json block) {
        if (block.get("to").get("model").text() != null && categories.size() < MAX_FALLBACKS) {
            categories.put(index, categoryOf(block.get("trigger")));
        }
    }

    /** Whether a declined attempt is billed. {@code position} counts the models that declined, from 0. */
    boolean isAttemptBilled(int position, NotesBuilder notes) {
        return isBilled(categories.values().stream().skip(position).findFirst().orElse(""), notes);
    }

    private static boolean isBilled(String category, NotesBuilder notes) {
        if (!BILLED.contains(category) && !FREE.contains(category)) {
            notes.unknown("refusal." + category, 1);
        }
        return !FREE.contains(category);
    }

    private static String categoryOf(Json details) {
        return details.get("category").textOrEmpty();
    }
}
