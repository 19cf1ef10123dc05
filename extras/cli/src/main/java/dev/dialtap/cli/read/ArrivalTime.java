package dev.dialtap.cli.read;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Reads {@code request.time}, which is in UTC unless it names an offset. */
final class ArrivalTime {
    /** The log's own form, in which the fraction has up to three digits. */
    private static final String SHAPE = "0000-00-00T00:00:00.000";

    private static final int WHOLE_SECONDS = SHAPE.indexOf('.');

    private ArrivalTime() {}

    static Instant parse(String logged) throws DamagedLineException {
        String text = logged.replace(' ', 'T');
        try {
            // The JDK's formatter takes about as long as all the rest of a line.
            if (hasUsualShape(text)) {
                return LocalDateTime.of(
                                digits(text, 0, 4),
                                digits(text, 5, 7),
                                digits(text, 8, 10),
                                digits(text, 11, 13),
                                digits(text, 14, 16),
                                digits(text, 17, 19),
                                digits(text, 20, 29))
                        .toInstant(ZoneOffset.UTC);
            }
            return DateTimeFormatter.ISO_DATE_TIME.parseBest(text, Instant::from, LocalDateTime::from)
                            instanceof Instant exact
                    ? exact
                    : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw new DamagedLineException(
                    text.isEmpty()
                            ? "it is JSON, but no entry: it has no request.time"
                            : "its request.time is no time");
        }
    }

    private static boolean hasUsualShape(String text) {
        boolean fits = text.length() >= WHOLE_SECONDS && text.length() <= SHAPE.length();
        for (int at = 0; fits && at < text.length(); at++) {
            char found = text.charAt(at);
            fits = SHAPE.charAt(at) == '0' ? found >= '0' && found <= '9' : found == SHAPE.charAt(at);
        }
        return fits;
    }

    /** Digits past the end of the text are zeros. */
    private static int digits(String text, int from, int to) {
        int value = 0;
        for (int at = from; at < to; at++) {
            value = value * 10 + (at < text.length() ? text.charAt(at) - '0' : 0);
        }
        return value;
    }
}
