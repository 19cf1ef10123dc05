package dev.dialtap.cli.batch;

import dev.dialtap.internal.billing.Pricing;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.batch.BatchEntries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import org.apache.commons.io.function.Uncheck;

/** Writes the entries that a server would have written for a batch's results, apart from those that the log has. */
public final class Importer {
    private final LoggedBatch log;
    private final Pricing pricing;
    private final Writer out;
    private long written;
    private long flagged;
    private long known;

    public Importer(LoggedBatch log, Pricing pricing, Writer out) {
        this.log = log;
        this.pricing = pricing;
        this.out = out;
    }

    /** Imports the results, and returns a one-sentence summary. */
    public String run(ResultFiles results, BatchFacts facts) throws IOException {
        CallRecord batch = facts.pending(log, results.format());
        // Read the files once first, so that a damaged one fails before any output. A partial import would be billed on
        // top of the batch's total.
        results.read(result -> {});
        if (log.isBilledFromTotal()) {
            return "The log bills this batch from its total, so nothing was imported.";
        }
        try {
            results.read(result -> add(BatchEntries.result(batch, result)));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        // Write the batch's own entry too. In reports it replaces the placeholder that a server writes when it has not
        // seen the results.
        CallRecord closing = BatchEntries.billed(batch);
        if (log.addIfNew(closing)) {
            write(closing);
        }
        out.flush();
        return "Imported results: " + written + ", of which unpriced: " + flagged + ". Already in the log or repeated: "
                + known + ".";
    }

    private void add(CallRecord result) {
        if (!log.addIfNew(result)) {
            known++;
            return;
        }
        CallRecord priced = result.withCharges(pricing.price(result.priceInput(), result.charges()));
        written++;
        flagged += priced.charges().isFlagged() ? 1 : 0;
        Uncheck.run(() -> write(priced));
    }

    private void write(CallRecord entry) throws IOException {
        out.write(EntryJson.of(entry, false) + "\n");
    }
}
