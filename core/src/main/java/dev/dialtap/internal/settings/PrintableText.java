package dev.dialtap.internal.settings;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.stream.Collectors;

/** Makes text from the settings safe to print in a log line. */
final class PrintableText {
    private static final int MAX_CHARS = 200;

    private PrintableText() {}

    /** The text on one line, and cut if it is long. */
    static String of(String text) {
        return oneLine(text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text);
    }

    static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    /** A parsed setting as an operator would write it: a number without an exponent, and a list as a JSON array. */
    static String ofValue(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value instanceof Collection<?> items ? jsonArray(items) : value.toString();
    }

    private static String jsonArray(Collection<?> items) {
        return items.stream()
                .map(item -> '"' + new String(JsonStringEncoder.getInstance().quoteAsString(item.toString())) + '"')
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
