package dev.dialtap.api;

import org.jspecify.annotations.Nullable;

/**
 * Implemented by a CDI bean that changes or withholds the bodies that are logged. It gets each body once, after the
 * configured masking and before any file, sink, store or span. The caller's own bytes are not affected.
 *
 * <p>It may be called on any thread, several at once, and mostly after the request has ended. Entries wait for it.
 */
public interface AnalyticsBodyFilter {
    /** Which of an entry's bodies is being filtered. */
    enum Part {
        REQUEST,
        /**
         * A non-streamed answer, or a stream assembled into one. If a filter changes it, the raw stream is not logged.
         */
        ANSWER,
        /** The events of a stream, in which a value may be split. */
        STREAM
    }

    /** One body. Applications implement this only in their tests, and later releases may add default methods. */
    interface Body {
        Part part();

        /** Usually JSON, but may be truncated at {@code analytics.maxBodyBytes}. Never empty. */
        String text();

        /** Empty if the call has none. */
        String project();

        /** Empty if the call has none. */
        String deployment();
    }

    /** The text to keep. Null leaves all of the call's bodies out, and so does an exception. */
    @Nullable
    String filter(Body body);
}
