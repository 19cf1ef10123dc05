package dev.dialtap.cli.report;

import dev.dialtap.cli.read.Entry;

/**
 * An entry as a report counts it.
 *
 * @param priced the entry at its new price; {@code logged} itself if it was not repriced
 * @param kept whether repricing was asked for but the entry keeps its logged cost
 */
public record Call(Entry logged, Entry priced, boolean kept) {
    public static Call asLogged(Entry entry) {
        return new Call(entry, entry, false);
    }
}
