package dev.dialtap.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/**
 * The first release's manual and 100 KB of its source, since made-up text has too few quotes and line ends. It is
 * ASCII, which is Logbook's best case: one character beyond Latin-1 doubles the size of each Java string that it makes.
 */
final class FixedText {
    private FixedText() {}

    /** Either {@code prose} or {@code code}. */
    static String of(String kind) throws IOException {
        try (InputStream in =
                new GZIPInputStream(requireNonNull(FixedText.class.getResourceAsStream(kind + ".txt.gz")))) {
            return new String(in.readAllBytes(), US_ASCII);
        }
    }
}
