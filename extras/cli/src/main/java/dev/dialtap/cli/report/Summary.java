package dev.dialtap.cli.report;

import dev.dialtap.cli.format.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a whole report.
 *
 * @param currency null if no entry names one
 * @param arrivals the time from the first call's arrival to the last one's; null without calls
 * @param otherCurrencies how many calls were left out for each currency
 */
public record Summary(
        Selection selection,
        Totals total,
        @Nullable String currency,
        @Nullable Span arrivals,
        long repeats,
        Map<String, Long> otherCurrencies) {
    /** What the figures cover, in a sentence or two. */
    String inWords() {
        Period period = selection.period();
        String asked = period.inWords().isEmpty() ? "" : "Period" + period.inWords() + ". ";
        return arrivals == null
                ? asked + "No calls" + selection.whose() + "."
                : asked + "Calls" + selection.whose() + " from " + period.minute(arrivals.from()) + " to "
                        + period.minute(arrivals.last()) + " (" + period.zone() + ")."
                        + (currency == null ? "" : " Costs are in " + currency + ".");
    }

    List<Document.Fact> facts(long damagedLines) {
        return List.of(
                new Document.Fact("currency", currency),
                new Document.Fact("zone", selection.period().zone()),
                new Document.Fact("first_call", arrivals == null ? null : arrivals.from()),
                new Document.Fact("last_call", arrivals == null ? null : arrivals.last()),
                new Document.Fact("repeats", repeats),
                new Document.Fact("damaged_lines", damagedLines));
    }

    /** What the reader must know before billing by the figures. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (total.calls() == 0) {
            String period = selection.period().inWords();
            warnings.add(
                    "No entry" + selection.whose() + " was found" + (period.isEmpty() ? " in the log" : period) + ".");
        }
        otherCurrencies.forEach((other, calls) -> warnings.add("Calls in " + other + ", which are left out: " + calls
                + ". Report on them with --currency " + other + "."));
        if (total.priced().unpricedCalls() > 0) {
            warnings.add("Calls without a sure price: " + total.priced().unpricedCalls()
                    + ". Their cost is missing or may be too low.");
        }
        if (total.kept() > 0) {
            warnings.add("Calls that keep their logged cost: " + total.kept()
                    + ". The new prices have no rate for them, or their lines lack the counts.");
        }
        return warnings;
    }
}
