package dev.dialtap.cli.reconcile;

import dev.dialtap.cli.read.Entry;
import java.util.List;

/** Compares the log's calls to one vendor with that vendor's figures. */
interface Comparison {
    String vendor();

    /** Whether the call belongs in this comparison. Called from several threads at once. */
    boolean wants(Entry call, String seller);

    /** Whether a wanted call's cost is compared, and not only its quantities. */
    boolean comparesCostOf(Entry call);

    /** Adds a call. {@code owner} is the project or other name that gets its share of the vendor's cost. */
    void add(Entry call, String owner);

    /** Ends the comparison, and hands the vendor's costs to the spread. */
    Outcome close(Spread spread);

    /** The rows, and the settings that would give the log the vendor's rates. */
    record Outcome(List<Finding> findings, List<String> settings) {}
}
