package dev.dialtap.internal.store.job;

import static java.util.Objects.requireNonNull;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.internal.log.journal.JournalSlot;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.batch.BatchResult;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.batch.BatchCapture;
import dev.dialtap.internal.record.batch.BatchEntries;
import dev.dialtap.internal.record.batch.BatchReport;
import dev.dialtap.internal.record.batch.PackedResults;
import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.RecordCodec;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.tree.PendingRollup;
import dev.dialtap.internal.util.Ids;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * Bills batches, which are background jobs that end in many entries. The first download that has all of a batch's results
 * takes the job's lease and writes them. A batch without such a download is billed from its total, or flagged.
 */
final class Batches {
    // Half of the default journal. The rest is kept for calls.
    private static final long MAX_JOURNAL_BYTES = 16L << 20;
    // Results of an unknown batch are flagged after two failed lookups. By then a batch that was just created or polled
    // has reached the store.
    private static final int MISSES_UNTIL_FLAG = 2;

    private final JobContext context;
    private final JobLeases leases;
    private final JobCopies copies;
    private final JobWriter writer;
    private final BatchIndex index;
    private final BatchQueue queue;
    private final int maxHeapBytes =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 8);
    private final Semaphore roomForDownloads = new Semaphore(maxHeapBytes);

    Batches(JobContext context, JobLeases leases, JobCopies copies, JobWriter writer) {
        this.context = context;
        this.leases = leases;
        this.copies = copies;
        this.writer = writer;
        index = new BatchIndex(context, leases);
        queue = new BatchQueue(context, this::step);
    }

    BatchCapture newCapture() {
        return new BatchCapture(roomForDownloads);
    }

    /** Queues a task for a call that saw a batch end or read its results. Does not wait for the store. */
    void take(CallRecord call, BatchReport report) {
        String id = requireNonNull(report.batchId() != null ? report.batchId() : report.file());
        JobHead head = new JobHead(
                new BackgroundJob(id, null, null),
                context.nextDeadline(),
                Ids.random(8),
                requireNonNull(call.llm()).api());
        JournaledJob journaled = new JournaledJob(head, new StoredJob(call, PendingRollup.none()), report);
        BatchTask task = new BatchTask(journaled, context.newSlot());
        if (task.bytes == 0 || queue.bytes(true) + task.bytes <= MAX_JOURNAL_BYTES) {
            journaled.saveIn(task.slot);
        }
        boolean fits = task.bytes == 0 || task.slot.isKept() || queue.bytes(false) + task.bytes <= maxHeapBytes;
        if (!fits || !queue.add(task)) {
            task.slot.done();
            warnOfNoRoom();
        }
    }

    void warnOfNoRoom() {
        context.warn(
                "batch results",
                "DialTap has no room for a batch's results. Unless they are downloaded again or imported, the batch is billed from its total or flagged");
    }

    /** Restores a task or a billed batch from the journal of an earlier run. Returns false for any other item. */
    boolean adopt(JournaledJob left, JournalSlot slot) {
        if (left.report() != null) {
            queue.add(new BatchTask(left, slot));
        } else if (left.job().progress().phase() == BatchProgress.Phase.BILLED) {
            index.adoptBilled(left, slot);
        } else {
            return false;
        }
        return true;
    }

    /** If a pending batch's results are overdue, bills the batch from its total or flags it. Blocks on the store. */
    synchronized void review(JobHead head) {
        Instant now = context.now();
        String holder = Ids.random(8);
        StoredJob job = queue.isClosed() || now.isBefore(head.deadline())
                ? null
                : Store.await(leases.claim(head, holder, now)).orElse(null);
        if (job == null) {
            return;
        }
        BatchProgress progress = job.progress();
        ResponseMetadata total = progress.billableTotal();
        if (progress.due() != null && now.isBefore(progress.due()) && now.isBefore(head.resultsGoneAt())) {
            save(head, holder, job, JobStore.RELEASED);
        } else if (total != null || now.isAfter(head.resultsGoneAt())) {
            finish(head, holder, job, (batch, at) -> BatchEntries.unread(batch, total));
        } else {
            if (progress.phase() == BatchProgress.Phase.OPEN) {
                writer.writeExtra(BatchEntries.unread(job.record(), null), context.newSlot());
            }
            save(head, holder, job.withProgress(progress.in(BatchProgress.Phase.FLAGGED)), JobStore.RELEASED);
        }
    }

    /** Closes the queue. Synchronized, so that it waits for a review in progress. */
    synchronized void close() {
        queue.close();
    }

    private BatchQueue.Next step(BatchTask task) {
        BatchReport report = task.report().orElse(null);
        if (report == null) {
            return BatchQueue.Next.DONE;
        }
        JobLeases.Job batch = Optional.ofNullable(report.file())
                .flatMap(index::batchOf)
                .or(() -> Optional.ofNullable(report.batchId()))
                .flatMap(index::find)
                .orElse(null);
        if (batch == null) {
            return missing(task, report);
        }
        if (batch.state() == JobState.WRITTEN) {
            flagIfBilledFromAnotherFile(task, report);
            return BatchQueue.Next.DONE;
        }
        return Store.await(leases.claim(batch.head(), task.holder(), context.now()))
                .map(job -> advance(batch.head(), job, task, report))
                .orElse(BatchQueue.Next.LOOK_AGAIN);
    }

    /** Records the batch's end, and writes the next chunk of a complete download. The caller holds the lease. */
    private BatchQueue.Next advance(JobHead head, StoredJob claimed, BatchTask task, BatchReport report) {
        BatchProgress progress = claimed.progress().ended(report.end(), context.nextDeadline());
        BatchReport.Download download = report.download();
        String knownFile = progress.end().file();
        boolean isAll = download != null
                && download.isAllOf(progress.end())
                && (report.file() == null || knownFile == null || knownFile.equals(report.file()));
        if (!isAll) {
            StoredJob job = claimed.withProgress(progress);
            Store.await(context.linkResultFile(head, job));
            if (progress.end().hasNoSpend() && !report.showsSpend()) {
                finish(head, task.holder(), job, (batch, at) -> BatchEntries.billed(batch));
            } else {
                save(head, task.holder(), job, JobStore.RELEASED);
            }
            return BatchQueue.Next.DONE;
        }

        PackedResults results = requireNonNull(report.results());
        int chunk = Math.max(progress.nextChunkOf(results), task.progress.nextChunkOf(results));
        if (chunk == results.chunks().size()) {
            StoredJob job = claimed.withProgress(progress.withFile(report.file()));
            Store.await(context.linkResultFile(head, job));
            finish(head, task.holder(), job, (batch, at) -> BatchEntries.billed(batch));
            return BatchQueue.Next.DONE;
        }
        for (BatchResult result : results.unpack(chunk)) {
            writer.writeExtra(BatchEntries.result(claimed.record(), result), context.newSlot());
        }
        task.progress = progress.written(results, chunk + 1);
        save(head, task.holder(), claimed.withProgress(task.progress), leases.endOfLease(context.now()));
        return BatchQueue.Next.CONTINUE;
    }

    /** Flags the results of an unknown batch without billing them, since another application may bill them. */
    private BatchQueue.Next missing(BatchTask task, BatchReport report) {
        boolean isLast = queue.isClosed() || task.misses >= JobFetches.PAUSES.size();
        if (report.showsSpend() && (task.misses == MISSES_UNTIL_FLAG || (isLast && task.misses < MISSES_UNTIL_FLAG))) {
            flag(task, task.head.job().responseId());
        }
        return isLast ? BatchQueue.Next.DONE : BatchQueue.Next.LOOK_AGAIN;
    }

    /**
     * Flags a download of a batch that was billed from a different file. The batch's id may come from a file's name, which
     * an uploader can choose, so the first file may have been the wrong one.
     */
    private void flagIfBilledFromAnotherFile(BatchTask task, BatchReport report) {
        String file = report.file();
        if (file != null && report.showsSpend() && index.batchOf(file).isEmpty()) {
            flag(task, file);
        }
    }

    private void flag(BatchTask task, String id) {
        writer.writeExtra(BatchEntries.unread(BatchEntries.pending(task.call, id), null), context.newSlot());
    }

    private void save(JobHead head, String holder, StoredJob job, Instant leaseUntil) {
        copies.update(head, job);
        Store.await(context.jobs().update(head.address(), holder, RecordCodec.write(job), leaseUntil));
    }

    private void finish(JobHead head, String holder, StoredJob job, JobEnding ending) {
        index.rememberBilled(head, job);
        leases.write(head, holder, job, ending, context.now());
    }
}
