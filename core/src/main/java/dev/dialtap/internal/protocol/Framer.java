package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.body.ByteSink;

/** Splits a stream into the JSON of its events, in bounded memory. A write may end at any byte. */
public interface Framer extends ByteSink {
    /** Takes the events. {@code namedError} is true where the framing itself marks an event as an error. */
    interface Listener {
        /** All the data of a small event. */
        default void event(byte[] data, int from, int to, boolean namedError) {
            part(data, from, to);
            endOfParts(namedError);
        }

        /** The next piece of a large event's data. */
        void part(byte[] data, int from, int to);

        void endOfParts(boolean namedError);
    }

    /** Makes the framer of one stream. */
    interface Framing {
        Framer open(Listener events);
    }

    /** A binary framing. The log shows one line of JSON for each of its events. */
    interface Binary extends Framer {
        /** Whether all bytes so far were whole frames. */
        boolean isBetweenFrames();
    }

    /** Whether the bytes so far were a stream in this framing. */
    boolean isStream();

    /**
     * Whether the bytes so far could also be a non-streamed answer. If so, they count as a stream only once the reader
     * has called {@link MetadataBuilder#moreFollows}.
     */
    default boolean mayBeDocument() {
        return false;
    }

    int heldBytes();

    /**
     * Passes on an event that lacks only its separator, because an application that reads by lines has already seen
     * that event.
     */
    default void flush() {}

    /** Passes on the last event, if the body ended without its separator. */
    void finish();
}
