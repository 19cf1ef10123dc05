package dev.dialtap.cli.report;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What holds for a whole report.
 *
 * @param currency null if no entry names one
 * @param first the arrival of the earliest call; null without calls
 */
public record Summary(
        Totals total,
        @Nullable String currency,
        ZoneId zone,
        @Nullable Instant first,
        @Nullable Instant last,
        long repeats,
        long damagedLines) {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    /** The time that the calls span, as a sentence. */
    public String coverage() {
        return first == null || last == null
                ? "No calls."
                : "Calls from " + MINUTE.format(first.atZone(zone)) + " to " + MINUTE.format(last.atZone(zone)) + " ("
                        + zone + ")." + (currency == null ? "" : " Costs are in " + currency + ".");
    }

    /** What the reader must know before billing by the figures. */
    public List<String> warnings(boolean repriced) {
        List<String> warnings = new ArrayList<>();
        if (damagedLines > 0) {
            warnings.add("Damaged lines: " + damagedLines + ". The total may be short.");
        }
        long unpriced = repriced ? total.repricedUnpriced() : total.unpriced();
        if (unpriced > 0) {
            warnings.add("Calls without a sure price: " + unpriced + ". Their cost is missing or may be too low.");
        }
        if (total.kept() > 0) {
            warnings.add("Calls that keep their logged cost: " + total.kept()
                    + ". The new prices have no rate for them, or their lines lack the counts.");
        }
        return warnings;
    }
}
