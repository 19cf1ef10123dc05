package dev.dialtap.internal.protocol.json;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.body.MemberNames;
import org.jspecify.annotations.Nullable;

/** The names and indexes that lead to the value that a {@link JsonScanner} is at. Its listener keeps it up to date. */
public final class JsonPosition {
    /** The deepest level tracked, which no API's members exceed. Deeper names read as empty. */
    public static final int MAX_DEPTH = 24;

    /** A longer name reads as empty. */
    public static final int MAX_NAME_BYTES = MemberNames.MAX_NAME_BYTES;

    // Indexed by depth. The name is null at an array's level.
    private final @Nullable String[] names = new String[MAX_DEPTH + 1];
    private final int[] indexes = new int[MAX_DEPTH + 1];
    private int depth;

    public void enter() {
        if (++depth <= MAX_DEPTH) {
            names[depth] = null;
            indexes[depth] = -1;
        }
    }

    public void leave() {
        depth--;
    }

    public void reset() {
        depth = 0;
    }

    /** Moves on to a member, whose name is given without its quotes. */
    public void nextMember(byte[] bytes, int from, int to) {
        if (depth <= MAX_DEPTH) {
            names[depth] = to - from > MAX_NAME_BYTES ? "" : JsonSyntax.decode(bytes, from, to);
        }
    }

    /** Advances the array index. Only {@link #pointer} needs it. */
    public void nextValue() {
        if (depth <= MAX_DEPTH) {
            indexes[depth]++;
        }
    }

    /** How many objects and arrays are open. */
    public int depth() {
        return depth;
    }

    /** The name of the current member; empty in an array. */
    public String name() {
        return requireNonNullElse(nameAt(depth), "");
    }

    /** This position as a JSON Pointer, for names that need none of its escapes. */
    public String pointer() {
        StringBuilder pointer = new StringBuilder();
        for (int level = 1; level <= Math.min(depth, MAX_DEPTH); level++) {
            pointer.append('/').append(requireNonNullElse(names[level], Integer.toString(indexes[level])));
        }
        return pointer.toString();
    }

    /** Null in an array, and at the root. */
    @Nullable
    String nameAt(int level) {
        return level > MAX_DEPTH ? "" : names[level];
    }
}
