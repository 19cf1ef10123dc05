package dev.dialtap.internal.privacy.mask;

/** Private keys in PEM or PGP armour. One that lacks its last line is masked to the end of the text. */
final class PrivateKeys implements Recogniser {
    private static final String DASHES = "-----";
    private static final String BEGIN = DASHES + "BEGIN ";
    private static final int LONGEST_LABEL = 48;
    /** How far after the BEGIN line the base64 may start, in bytes. It leaves room for an encrypted key's headers. */
    private static final int KEY_WITHIN = 200;

    private static final int SHORTEST_LINE = 32;

    @Override
    public void find(Text text, Matches matches) {
        int at = nextDashes(text, text.from);
        while (at < text.to) {
            int body = text.has(BEGIN, at) ? afterLabel(text, at + BEGIN.length()) : -1;
            if (body < 0) {
                at = nextDashes(text, at + 1);
                continue;
            }
            int next = nextDashes(text, body);
            int end = text.has(DASHES + "END ", next) ? afterLabel(text, next + DASHES.length()) : -1;
            if (end > 0 || hasKey(text.part(body, next))) {
                matches.add(at, Math.max(end, next), ApiKeys.KIND);
            }
            at = Math.max(end, next);
        }
    }

    /** The next run of five dashes, or the text's end. It probes every fifth byte, since any such run has one. */
    private static int nextDashes(Text text, int from) {
        for (int probe = from + DASHES.length() - 1; probe < text.to; probe += DASHES.length()) {
            if (text.bytes[probe] == '-') {
                int start = probe;
                while (probe - start < DASHES.length() - 1 && text.bytes[start - 1] == '-') {
                    start--;
                }
                if (text.has(DASHES, start)) {
                    return start;
                }
            }
        }
        return text.to;
    }

    private static int afterLabel(Text text, int from) {
        int end = text.skip(Ascii.UPPER | Ascii.DIGIT | Ascii.SPACE, from, LONGEST_LABEL);
        return text.has(DASHES, end) && text.ascii(from, end).contains("PRIVATE KEY") ? end + DASHES.length() : -1;
    }

    /** Whether base64 follows the BEGIN line, which tells a real key from prose or code that only quotes that line. */
    private static boolean hasKey(Text rest) {
        int first = rest.skip(Ascii.SPACE, rest.from);
        for (int at = first; at < rest.to && at - first < KEY_WITHIN; at++) {
            int end = rest.skip(Ascii.BASE64, at, SHORTEST_LINE);
            if (end - at == SHORTEST_LINE || (at == first && end == rest.to)) {
                return true;
            }
            at = end;
        }
        return false;
    }
}
