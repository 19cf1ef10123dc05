package dev.dialtap.internal.protocol.cohere;

import static dev.dialtap.internal.billing.usage.Quantity.EMBEDDED_IMAGE;
import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.SEARCH_UNIT;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;

/**
 * Reads Cohere's {@code billed_units}. The {@code tokens} beside them are ignored, because they include a preamble that
 * is free.
 */
final class BilledUnits {
    private static final UsageMembers MEMBERS =
            UsageMembers.of("input_tokens", "output_tokens", "image_tokens", "images", "search_units");

    /** Selects from a {@code usage} or a {@code meta} object. */
    static final JsonSelector SELECTOR =
            SKIPPED.with(MEMBERS.selector(), "billed_units").withOthers(CONTENT);

    private BilledUnits() {}

    /** Reads the usage into the metadata, and returns whether it had any count. */
    static boolean read(Json holder, MetadataBuilder metadata) {
        Json units = holder.get("billed_units");
        MEMBERS.noteUnknown(units, "billed_units.", metadata.notes());
        CountReader counts = metadata.counts();
        if (!units.isBlank()) {
            metadata.recognized();
        }
        Long images = counts.read(units, "image_tokens");
        // Embed 3 is billed by the image. Embed 4 counts the images too, but is billed by their tokens.
        Long pieces = images == null || images == 0 ? counts.read(units, "images") : null;
        Counts billed = Counts.ofSides(
                        Counts.sum(counts.read(units, "input_tokens"), images), counts.read(units, "output_tokens"))
                .with(IMAGE_INPUT, images)
                .with(EMBEDDED_IMAGE, pieces)
                .with(SEARCH_UNIT, counts.read(units, "search_units"));
        if (billed.known().isEmpty()) {
            return false;
        }
        metadata.usage(billed);
        return true;
    }
}
