package dev.dialtap.internal.protocol.body;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The three body members of an entry, or the reason why it has none. */
public sealed interface Bodies {
    Bodies EMPTY = new Kept(BodyText.EMPTY, BodyText.EMPTY, null);

    /** The bytes that these bodies hold on the heap. */
    long size();

    /** The bodies as they may be written: {@link Kept} or {@link Omitted}. It runs any deferred masking. */
    Bodies resolve();

    /** Bodies to write. If {@code assembled} is null, the entry shows the response in its place. */
    record Kept(
            BodyText request,
            BodyText response,
            @Nullable BodyText assembled,
            BodyNotes requestNotes,
            BodyNotes responseNotes)
            implements Bodies {
        /** A record that an earlier release stored has no notes. */
        public Kept {
            requestNotes = requireNonNullElse(requestNotes, BodyNotes.NONE);
            responseNotes = requireNonNullElse(responseNotes, BodyNotes.NONE);
        }

        public Kept(BodyText request, BodyText response, @Nullable BodyText assembled) {
            this(request, response, assembled, BodyNotes.NONE, BodyNotes.NONE);
        }

        public Kept withoutTexts() {
            return new Kept(BodyText.EMPTY, BodyText.EMPTY, null, requestNotes, responseNotes);
        }

        public Kept withRequest(BodyText changed, BodyNotes notes) {
            return new Kept(changed, response, assembled, notes, responseNotes);
        }

        public Kept withResponse(BodyText changed, @Nullable BodyText changedAssembled, BodyNotes notes) {
            return new Kept(request, changed, changedAssembled, requestNotes, notes);
        }

        @Override
        public Bodies resolve() {
            return this;
        }

        @Override
        public long size() {
            return (long) request.length() + response.length() + (assembled == null ? 0 : assembled.length());
        }
    }

    /**
     * Bodies that are still to be masked. They are accessible only through {@link #resolve}, which masks them once, on
     * the thread of the first output that asks. That is mostly the log's writer, so the caller does not wait.
     */
    final class Deferred implements Bodies {
        private final long size;
        // Guarded by this. After masking it is replaced by its result, which frees the unmasked bytes.
        private Supplier<Bodies> masked;

        public Deferred(long size, Supplier<Bodies> masking) {
            this.size = size;
            masked = masking;
        }

        /** The size before masking, so that the budget is released by the amount that was acquired. */
        @Override
        public long size() {
            return size;
        }

        @Override
        public synchronized Bodies resolve() {
            Bodies bodies = masked.get();
            masked = () -> bodies;
            return bodies;
        }
    }

    /** Why an entry has no bodies. It is written in lower case as {@code bodies_omitted}. */
    enum Omitted implements Bodies {
        SECURED,
        UNAUTHENTICATED,
        DISABLED,
        BUDGET,
        SAMPLED,
        /** An application's filter withheld the bodies. */
        FILTERED,
        /** Masking or a filter failed. */
        FILTER_FAILED,
        /** The entry comes from the journal, which holds no bodies. */
        RECOVERED,
        /** Removed from a rolled file that is not among the newest, or is older than {@code analytics.keepBodyDays}. */
        RETENTION,
        /** The line was too large for a shipper's destination. */
        SIZE,
        /** The entry is that of a batch, of one of its results, or of a call about it. */
        BATCH,
        /** The API is unknown, so credentials in its bodies cannot be masked. */
        UNKNOWN_API;

        @Override
        public Bodies resolve() {
            return this;
        }

        @Override
        public long size() {
            return 0;
        }
    }
}
