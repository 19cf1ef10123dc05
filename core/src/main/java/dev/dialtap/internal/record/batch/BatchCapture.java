package dev.dialtap.internal.record.batch;

import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.batch.BatchPath;
import dev.dialtap.internal.protocol.batch.BatchProtocol;
import dev.dialtap.internal.protocol.batch.BatchResponse;
import dev.dialtap.internal.protocol.batch.ResultReader;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Collects the batch status and results from one call to a batch API. Not thread-safe. */
public final class BatchCapture {
    private final Semaphore room;
    private int heldBytes;
    private boolean relaysCreation;
    private @Nullable Captured captured;

    /**
     * A batch call that has ended.
     *
     * @param outOfRoom whether its results were dropped because too many were being read at once
     */
    public record Captured(CallRecord call, BatchReport report, boolean outOfRoom) {}

    /** {@code room} has a permit for each byte that the results of all open downloads may take. */
    public BatchCapture(Semaphore room) {
        this.room = room;
    }

    /** Whether the route is of a batch API, whose bodies are never logged. */
    public static boolean isBatchCall(@Nullable Route route) {
        return route != null && route.protocol() instanceof BatchProtocol;
    }

    /** Makes a batch API's route pack its results within this capture's memory budget. Other routes are unchanged. */
    public @Nullable Route attachTo(@Nullable Route route) {
        return route != null && route.protocol() instanceof BatchProtocol protocol
                ? route.withProtocol(protocol.sendingResultsTo(() -> new PackedResults.Packer(this::takeRoom)))
                : route;
    }

    /**
     * Saves a finished batch call's status and results for {@link #close}. Returns the record without bodies, tagged
     * with the batch's id if the call created one. Any other call's record is returned unchanged.
     *
     * @param toItsEnd whether the response was neither closed early nor broken off
     */
    public CallRecord finish(@Nullable Route answered, CallRecord call, boolean toItsEnd) {
        if (answered == null || !(answered.protocol() instanceof BatchProtocol protocol)) {
            return call;
        }
        CallRecord entry =
                call.bodies() == Bodies.Omitted.UNAUTHENTICATED ? call : call.withBodies(Bodies.Omitted.BATCH);
        if (call.response().status() / 100 != 2) {
            return entry;
        }
        BatchResponse response = protocol.response();
        if (relaysCreation && response.action() == BatchPath.Action.CREATE) {
            return entry;
        }
        ResultReader read = response.results();
        BatchReport.Download download = null;
        if (read != null) {
            // Status 206 means a partial download. Inline results are complete once their array is closed.
            boolean whole = !response.action().isDownload()
                    || (toItsEnd && call.response().status() == 200);
            download = new BatchReport.Download(
                    read.lines(),
                    read.answers(),
                    whole,
                    read.isIntact() && response.sink() instanceof PackedResults.Packer packer ? packer.finish() : null);
        }
        BatchReport report =
                new BatchReport(response.action(), response.batchId(), response.file(), response.end(), download);
        captured = new Captured(entry, report, read != null && read.isIntact() && report.results() == null);
        String created = report.createdBatch();
        return created != null ? BatchEntries.tagged(entry, created) : entry;
    }

    /** Whether the finished call has created a batch. */
    public boolean createdBatch() {
        return captured != null && captured.report().createdBatch() != null;
    }

    /**
     * Notes that a nested call created the batch, so this call's response is not a second batch, even with another id.
     */
    public void relaysCreation() {
        relaysCreation = true;
    }

    /** Releases the memory permits, and returns what {@link #finish} noted. Empty unless a batch call succeeded. */
    public Optional<Captured> close() {
        if (heldBytes > 0) {
            room.release(heldBytes);
        }
        Optional<Captured> result = Optional.ofNullable(captured);
        heldBytes = 0;
        captured = null;
        return result;
    }

    private boolean takeRoom(int bytes) {
        boolean taken = room.tryAcquire(bytes);
        heldBytes += taken ? bytes : 0;
        return taken;
    }
}
