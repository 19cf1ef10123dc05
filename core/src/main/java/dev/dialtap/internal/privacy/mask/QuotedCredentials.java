package dev.dialtap.internal.privacy.mask;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds a request's credentials by their values, wherever an error quotes them, whole or in part. */
final class QuotedCredentials implements Recogniser {

    /** Bounds the work, because each value takes one pass over the error. */
    private static final int MAX_VALUES = 32;

    /** The shortest credential that is searched for. A shorter one could be an ordinary word of the error's message. */
    private static final int SHORTEST = 8;

    private static final int UNIQUE_PREFIX = 16;

    private final List<byte[]> values = new ArrayList<>();

    /** Adds a credential to search for, and also its last word, so that a token is found without its {@code Bearer}. */
    void add(Text escaped) {
        Text value = Escapes.decode(escaped).text;
        int lastWord = value.to;
        while (lastWord > value.from && value.at(lastWord - 1) != ' ') {
            lastWord--;
        }
        keep(Arrays.copyOfRange(value.bytes, value.from, value.to));
        keep(Arrays.copyOfRange(value.bytes, lastWord, value.to));
    }

    @Override
    public void find(Text text, Matches matches) {
        for (byte[] value : values) {
            int least = Math.min(value.length, UNIQUE_PREFIX);
            for (int at = text.from; at < text.to; ) {
                int same = 0;
                while (same < value.length && at + same < text.to && text.bytes[at + same] == value[same]) {
                    same++;
                }
                if (same >= least) {
                    matches.add(at, withoutSplitCharacter(text, at + same), CredentialMembers.KIND);
                }
                at += same >= least ? same : 1;
            }
        }
    }

    private void keep(byte[] value) {
        if (value.length < SHORTEST || values.stream().anyMatch(known -> Arrays.equals(known, value))) {
            return;
        }
        if (values.size() == MAX_VALUES) {
            throw new MaskingLimitException("a failed request has more than " + MAX_VALUES + " credentials");
        }
        values.add(value);
    }

    private static int withoutSplitCharacter(Text text, int end) {
        int at = end;
        while (at - end < 3 && (text.at(at) & 0xC0) == 0x80) {
            at++;
        }
        return at;
    }
}
