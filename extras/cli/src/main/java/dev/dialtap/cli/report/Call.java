package dev.dialtap.cli.report;

import dev.dialtap.cli.read.Entry;

/**
 * An entry as a report counts it.
 *
 * @param priced the entry at its new price; {@code logged} itself if there is none
 * @param kept whether it was to be repriced, and keeps its logged cost
 */
public record Call(Entry logged, Entry priced, boolean kept) {
    public static Call asLogged(Entry entry) {
        return new Call(entry, entry, false);
    }
}
