package dev.dialtap.internal.protocol.body;

import java.util.BitSet;

/**
 * The hashes of a JSON document's member names at any depth, noted as its strings pass. They can prove that a name is
 * absent, never that it is present. Not thread-safe.
 */
public final class MemberNames {
    /** A longer string is never the name of an API's member, even if all its letters are escaped. */
    public static final int MAX_NAME_BYTES = 256;

    private static final int SLOTS = 4096;

    private final BitSet slots = new BitSet(SLOTS);
    private boolean mayHaveEscapedName;

    // The state of the string being read. For ASCII, the hash equals String.hashCode().
    private int hash;
    private int length;
    private boolean escaped;

    /** Takes a piece of the current string, without quotes. */
    public void addPiece(byte[] bytes, int from, int to) {
        length = to - from > MAX_NAME_BYTES - length ? MAX_NAME_BYTES + 1 : length + to - from;
        for (int at = from; at < to && length <= MAX_NAME_BYTES; at++) {
            // Brackets are not hashed, so that a form's list name such as a[] counts as the plain name.
            hash = bytes[at] == '[' || bytes[at] == ']' ? hash : 31 * hash + bytes[at];
            escaped |= bytes[at] == '\\';
        }
    }

    /** Takes the last piece of the current string, and the bytes from its closing quote up to {@code to}. */
    public void endString(byte[] bytes, int from, int quote, int to) {
        byte next = quote + 1 < to ? bytes[quote + 1] : 0;
        // Only a value is followed by one of these. After any other byte, or at a piece's end, the string may be a
        // name.
        boolean surelyValue = next == ',' || next == '}' || next == ']';
        if (!surelyValue) {
            addPiece(bytes, from, quote);
            if (length <= MAX_NAME_BYTES) {
                slots.set(slot(hash));
                mayHaveEscapedName |= escaped;
            }
        }
        hash = 0;
        length = 0;
        escaped = false;
    }

    /** Whether the document may have a member of this ASCII name. */
    public boolean mayHave(String name) {
        return mayHaveEscapedName || slots.get(slot(name.hashCode()));
    }

    private static int slot(int hash) {
        return (hash ^ (hash >>> 16)) & (SLOTS - 1);
    }
}
