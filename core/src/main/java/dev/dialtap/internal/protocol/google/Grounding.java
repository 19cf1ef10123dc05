package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.billing.usage.Quantity.MAPS_SEARCH;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import dev.dialtap.internal.protocol.BillingBuilder;
import dev.dialtap.internal.protocol.NotesBuilder;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Counts the searches that ground one Gemini answer, and notes the tools that a request offers. */
final class Grounding {
    private static final int MAX_QUERIES = 256;
    private static final String QUERIES = "webSearchQueries";
    private static final String CHUNKS = "groundingChunks";

    /** The members of {@code groundingMetadata} that are priced, or only describe the sources. */
    private static final Set<String> MEMBERS = Set.of(
            QUERIES,
            CHUNKS,
            "groundingSupports",
            "searchEntryPoint",
            "retrievalMetadata",
            "googleMapsWidgetContextToken",
            "sourceFlaggingUris");

    // Tools are named in lower case without underscores, since both spellings are accepted.
    private static final Set<String> PRICED_OR_FREE_TOOLS = Set.of(
            "googlesearch", "googlesearchretrieval", "googlemaps", "functiondeclarations", "function", "computeruse");
    private static final Set<String> TOOLS_BILLED_AS_INPUT =
            Set.of("urlcontext", "codeexecution", "filesearch", "mcpservers", "mcpserver");

    // A stream may repeat a query in several events, but each distinct query is billed once.
    private final Set<String> queries = new HashSet<>();
    private boolean hasWebSource;

    /** @param rest the selector for members that hold no metadata */
    static JsonSelector selectInCandidate(JsonSelector candidate, JsonSelector rest) {
        JsonSelector shown = rest == SKIPPED ? PRESENCE : rest;
        // Select one member as a fact, or the whole source would be skipped once there is no room for content.
        JsonSelector source = rest.with(FACT, "domain").withOthers(rest);
        JsonSelector chunk =
                rest.with(source, "web", "maps", "retrievedContext").withOthers(shown);
        return candidate
                .with(shown, "urlContextMetadata", "groundingMetadata.*")
                .with(FACT, "groundingMetadata.{webSearchQueries,imageSearchQueries,retrievalQueries}[]")
                .with(rest.withElements(chunk), "groundingMetadata." + CHUNKS);
    }

    /**
     * Notes a tool that a request offers. An unlisted tool, such as Vertex's retrieval, has a fee that no answer
     * counts, so it is flagged.
     */
    static void readOffered(String tool, NotesBuilder notes) {
        String plain = tool.replace("_", "").toLowerCase(Locale.ROOT);
        if (TOOLS_BILLED_AS_INPUT.contains(plain)) {
            notes.sign(Sign.BILLED_TOOL_INPUT, true);
        } else if (!PRICED_OR_FREE_TOOLS.contains(plain)) {
            notes.unknown("tools." + tool, 1);
        }
    }

    void read(Json candidate, BillingBuilder billing) {
        NotesBuilder notes = billing.notes();
        if (!candidate.get("urlContextMetadata").isBlank()) {
            notes.sign(Sign.BILLED_TOOL_INPUT, true);
        }
        Json grounding = candidate.get("groundingMetadata");
        grounding.members().forEach((name, value) -> {
            if (!MEMBERS.contains(name) && !value.isBlank()) {
                notes.unknown(name, Math.max(1, value.elements().size()));
            }
        });
        for (Json query : grounding.get(QUERIES).elements()) {
            String text = query.text();
            if (text != null && !text.isBlank() && queries.size() < MAX_QUERIES) {
                queries.add(text);
            }
        }
        for (Json chunk : grounding.get(CHUNKS).elements()) {
            chunk.members().forEach((kind, source) -> readSource(kind, source, billing));
        }
        billing.toolCalls(WEB_SEARCH, queries.size());
        notes.sign(Sign.SEARCH_WITHOUT_SOURCE, !queries.isEmpty() && !hasWebSource);
    }

    private void readSource(String kind, Json source, BillingBuilder billing) {
        // A source whose content was not kept is an empty object here, and still counts. A null does not.
        if (source instanceof JsonObject || !source.isBlank()) {
            switch (kind) {
                case "web" -> hasWebSource = true;
                case "maps" -> billing.toolCalls(MAPS_SEARCH, 1);
                case "retrievedContext" -> billing.notes().sign(Sign.BILLED_TOOL_INPUT, true);
                default -> billing.notes().unknown(CHUNKS + "." + kind, 1);
            }
        }
    }
}
