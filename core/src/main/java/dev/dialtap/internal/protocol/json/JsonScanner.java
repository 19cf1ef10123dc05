package dev.dialtap.internal.protocol.json;

import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.body.MemberNames;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A streaming JSON lexer, which accepts a document in pieces of any size. It tells a {@link Listener} where each name
 * and value lies. An object or array that the listener does not enter is skipped without being parsed or checked.
 */
public final class JsonScanner implements ByteSink {

    /** Receives the tokens: names and leaves, with their quotes. Positions index the array of the current write. */
    public interface Listener {
        /** Returns true to enter the value, which must be an object or array, or false to read it as one leaf. */
        boolean beginValue(byte[] bytes, int at);

        /** Ends the innermost entered object or array, at its closing bracket. */
        void leave(int at);

        /** Takes a piece of a token that goes on after the bytes written so far. */
        void tokenPart(byte[] bytes, int from, int to);

        /** Takes the last piece of a member's name. */
        void endName(byte[] bytes, int from, int to);

        /** Takes the last piece of a leaf. */
        void endLeaf(byte[] bytes, int from, int to);
    }

    private enum State {
        BEFORE_VALUE,
        BEFORE_FIRST_ELEMENT,
        BEFORE_FIRST_NAME,
        BEFORE_NAME,
        IN_NAME,
        BEFORE_COLON,
        IN_LEAF,
        AFTER_VALUE,
        WHOLE,
        STOPPED
    }

    private final Listener listener;
    private final boolean lenient;
    private final ValueEndFinder valueEnd;
    private final BitSet isObjectAtDepth = new BitSet();
    private State state = State.BEFORE_VALUE;
    private int depth;
    private boolean malformed;

    /** A scanner that stops at the first syntax error. */
    public JsonScanner(Listener listener) {
        this(listener, false, null);
    }

    /** A scanner that also notes every member's name, those inside skipped values included. */
    public JsonScanner(Listener listener, MemberNames names) {
        this(listener, false, names);
    }

    private JsonScanner(Listener listener, boolean lenient, @Nullable MemberNames names) {
        this.listener = listener;
        this.lenient = lenient;
        valueEnd = new ValueEndFinder(names);
    }

    /** A scanner that goes on after a syntax error, so that an error cannot hide the secrets or files that follow it. */
    public static JsonScanner lenient(Listener listener) {
        return new JsonScanner(listener, true, null);
    }

    /** Gets ready for another document. */
    public void reset() {
        state = State.BEFORE_VALUE;
        depth = 0;
        malformed = false;
    }

    public boolean isWhole() {
        return state == State.WHOLE;
    }

    public boolean isMalformed() {
        return malformed;
    }

    /** Takes a body that is one document, so anything but white space after its end is an error. */
    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        for (int at = scan(bytes, offset, end); at < end && isWhole(); at++) {
            if (!ValueEndFinder.isSpace(bytes[at])) {
                state = stop();
            }
        }
    }

    /** Reads up to the document's end, and returns the position after it, or {@code to} if the document goes on. */
    public int scan(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && state != State.WHOLE && state != State.STOPPED) {
            if (isInToken()) {
                at = readToken(bytes, at, at, to);
            } else if (ValueEndFinder.isSpace(bytes[at])) {
                at++;
            } else {
                state = after(bytes, at);
                at = isInToken() ? beginToken(bytes, at, to) : at + 1;
            }
        }
        return state == State.STOPPED ? to : at;
    }

    private boolean isInToken() {
        return state == State.IN_NAME || state == State.IN_LEAF;
    }

    private State after(byte[] bytes, int at) {
        byte b = bytes[at];
        boolean inObject = isObjectAtDepth.get(depth);
        if (!isExpected(b, inObject)) {
            malformed = true;
            if (!lenient || depth == 0) {
                return stop();
            }
        }
        return switch (b) {
            case ',' -> inObject ? State.BEFORE_NAME : State.BEFORE_VALUE;
            case ':' -> State.BEFORE_VALUE;
            case '}', ']' -> leave(at);
            case '"' ->
                inObject && state != State.BEFORE_VALUE && state != State.BEFORE_COLON
                        ? State.IN_NAME
                        : beginValue(bytes, at);
            default -> beginValue(bytes, at);
        };
    }

    private boolean isExpected(byte b, boolean inObject) {
        return switch (state) {
            case BEFORE_VALUE -> b != ',' && b != ':' && b != '}' && b != ']';
            case BEFORE_FIRST_ELEMENT -> b != ',' && b != ':' && b != '}';
            case BEFORE_FIRST_NAME -> b == '"' || b == '}';
            case BEFORE_NAME -> b == '"';
            case BEFORE_COLON -> b == ':';
            default -> b == ',' || b == (inObject ? '}' : ']');
        };
    }

    private State beginValue(byte[] bytes, int at) {
        if (!listener.beginValue(bytes, at)) {
            return depth == 0 ? stop() : State.IN_LEAF;
        }
        isObjectAtDepth.set(++depth, bytes[at] == '{');
        return bytes[at] == '{' ? State.BEFORE_FIRST_NAME : State.BEFORE_FIRST_ELEMENT;
    }

    private State leave(int at) {
        listener.leave(at);
        return --depth == 0 ? State.WHOLE : State.AFTER_VALUE;
    }

    private State stop() {
        malformed = true;
        return State.STOPPED;
    }

    private int beginToken(byte[] bytes, int at, int end) {
        valueEnd.begin(bytes[at]);
        return readToken(bytes, at, at + 1, end);
    }

    private int readToken(byte[] bytes, int from, int unseen, int end) {
        int to = valueEnd.find(bytes, unseen, end);
        if (to == ValueEndFinder.NOT_YET) {
            listener.tokenPart(bytes, from, end);
            return end;
        }
        if (state == State.IN_NAME) {
            listener.endName(bytes, from, to);
            state = State.BEFORE_COLON;
        } else {
            listener.endLeaf(bytes, from, to);
            state = State.AFTER_VALUE;
        }
        return to;
    }
}
