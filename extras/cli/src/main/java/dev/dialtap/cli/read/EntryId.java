package dev.dialtap.cli.read;

import dev.dialtap.internal.util.Ids;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An entry's unique 192-bit id. It is never all zeros. */
public record EntryId(long high, long low, long span) {
    private static final int DIGITS = 16;

    /**
     * Combines a trace id and a span id. Null if either is empty or all zeros, as DIAL writes without OpenTelemetry.
     */
    static @Nullable EntryId of(String traceId, String spanId) {
        if (isZeros(traceId) || isZeros(spanId)) {
            return null;
        }
        if (traceId.length() == 2 * DIGITS && spanId.length() == DIGITS) {
            try {
                return ofHex(traceId, spanId, 0);
            } catch (IllegalArgumentException notHex) {
                // Ids of any other form are hashed below.
            }
        }
        String hash = Ids.hash(traceId + ":" + spanId);
        return ofHex(hash, hash, 2 * DIGITS);
    }

    private static EntryId ofHex(String trace, String span, int spanStart) {
        return new EntryId(
                HexFormat.fromHexDigitsToLong(trace, 0, DIGITS),
                HexFormat.fromHexDigitsToLong(trace, DIGITS, 2 * DIGITS),
                HexFormat.fromHexDigitsToLong(span, spanStart, spanStart + DIGITS));
    }

    static boolean isZeros(String id) {
        int at = 0;
        while (at < id.length() && id.charAt(at) == '0') {
            at++;
        }
        return at == id.length();
    }
}
