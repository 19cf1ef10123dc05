package dev.dialtap.cli.read;

import java.util.Arrays;

/** Gives the same string for the same bytes, so that a member's name costs no allocation and no hashing. Not thread-safe. */
final class NameCache {
    private static final int SLOTS = 1024;
    private static final int MAX_BYTES = 64;

    private final byte[][] spellings = new byte[SLOTS][];
    private final String[] names = new String[SLOTS];

    NameCache() {
        Arrays.fill(spellings, new byte[0]);
        Arrays.fill(names, "");
    }

    String of(byte[] bytes, int from, int to) throws DamagedLineException {
        int length = to - from;
        if (length == 0 || length > MAX_BYTES) {
            return JsonText.decode(bytes, from, to);
        }
        int slot = (length * 149 + bytes[from] * 31 + bytes[from + length / 2] * 7 + bytes[to - 1]) & (SLOTS - 1);
        if (!isSpelled(spellings[slot], bytes, from, length)) {
            names[slot] = JsonText.decode(bytes, from, to);
            spellings[slot] = Arrays.copyOfRange(bytes, from, to);
        }
        return names[slot];
    }

    private static boolean isSpelled(byte[] known, byte[] bytes, int from, int length) {
        return Arrays.equals(known, 0, known.length, bytes, from, from + length);
    }
}
