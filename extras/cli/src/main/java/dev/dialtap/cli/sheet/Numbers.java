package dev.dialtap.cli.sheet;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads a number with either decimal mark. {@code NumberFormat} needs the locale, and accepts misplaced separators. */
final class Numbers {
    private static final Pattern DECORATION = Pattern.compile("[\\s\\p{Z}\\p{Sc}'’]");
    private static final Pattern WITH_POINT = grammar(",", "\\.");
    private static final Pattern WITH_COMMA = grammar("\\.", ",");
    private static final int MAX_LENGTH = 100;

    /** Limits the exponent, because a huge one would make every sum huge to compute. */
    private static final int MAX_SCALE = 100;

    private Numbers() {}

    /**
     * Parses a number, and strips its trailing zeros.
     *
     * @param isDecimalMark decides whether the mark in an ambiguous number such as 1,234 is the decimal mark
     */
    static BigDecimal parse(String written, Predicate<Notation> isDecimalMark) {
        String text = bare(written);
        if (text.length() > MAX_LENGTH
                || !(WITH_POINT.matcher(text).matches()
                        || WITH_COMMA.matcher(text).matches())) {
            throw new IllegalArgumentException("is no number");
        }
        boolean commaIsDecimal = notationOf(text)
                .map(Notation.DECIMAL_COMMA::equals)
                .orElseGet(() -> text.contains(",")
                        ? isDecimalMark.test(Notation.DECIMAL_COMMA)
                        : text.contains(".") && !isDecimalMark.test(Notation.DECIMAL_POINT));
        BigDecimal number = new BigDecimal(
                        commaIsDecimal ? text.replace(".", "").replace(',', '.') : text.replace(",", ""))
                .stripTrailingZeros();
        if (Math.abs(number.scale()) > MAX_SCALE) {
            throw new IllegalArgumentException("is out of range");
        }
        return number;
    }

    /**
     * Whether the number is written with a decimal point or a decimal comma. Empty if it could be either, or is no
     * number.
     */
    static Optional<Notation> notationOf(String written) {
        String text = bare(written);
        boolean point = text.length() <= MAX_LENGTH && WITH_POINT.matcher(text).matches();
        boolean comma = text.length() <= MAX_LENGTH && WITH_COMMA.matcher(text).matches();
        return point == comma ? Optional.empty() : Optional.of(point ? Notation.DECIMAL_POINT : Notation.DECIMAL_COMMA);
    }

    /** Strips spaces and currency signs, and turns the accounting form (5) into -5. */
    private static String bare(String written) {
        String text = DECORATION.matcher(written).replaceAll("").replace('−', '-');
        return text.startsWith("(") && text.endsWith(")") ? "-" + text.substring(1, text.length() - 1) : text;
    }

    private static Pattern grammar(String group, String mark) {
        return Pattern.compile("[+-]?(?=" + mark + "?\\d)(\\d*|[1-9]\\d{0,2}(" + group + "\\d{3})+)(" + mark
                + "\\d+)?([eE][+-]?\\d{1,4})?");
    }
}
