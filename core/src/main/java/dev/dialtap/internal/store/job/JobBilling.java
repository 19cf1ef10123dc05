package dev.dialtap.internal.store.job;

import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.tree.Settlement;

/** The pipeline's steps for a job's entry, before and after its roll-up. */
public interface JobBilling {
    /** A priced entry, and the step that may reprice it once its descendants have reported their usage. */
    record Priced(CallRecord entry, Settlement settlement) {}

    /** Prices an ended job, filters its bodies, journals it and records its metrics. */
    Priced priceJob(CallRecord ended, Answers below, JournalSlot journal);

    /** Queues an entry for the log and the sinks. */
    void export(CallRecord entry, JournalSlot journal);
}
