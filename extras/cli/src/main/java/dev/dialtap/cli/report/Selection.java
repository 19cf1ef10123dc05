package dev.dialtap.cli.report;

import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.read.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which calls a report counts.
 *
 * @param currency leaves out the entries that name another; null for any
 * @param where the conditions that a call must all meet
 */
public record Selection(Period period, @Nullable String currency, List<Condition> where) {
    public Selection previous() {
        return new Selection(period.previous(), currency, where);
    }

    boolean matches(Entry entry) {
        return where.stream().allMatch(condition -> condition.matches(entry));
    }

    boolean isInOtherCurrency(Entry entry) {
        return currency != null
                && !entry.currency().isEmpty()
                && !entry.currency().equals(currency);
    }

    /** The conditions in words, to follow a noun; empty without any. */
    String whose() {
        return where.isEmpty() ? "" : where.stream().map(Condition::toString).collect(joining(" and ", " of ", ""));
    }
}
