package dev.dialtap.cli.format;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps names, which callers choose, from acting on whatever shows them. */
public final class Names {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n']|[\\s\\p{Z}\\p{C}]*+[=+\\-@＝＋－＠]");
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

    private Names() {}

    /** With control characters spelled out. */
    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u" + HexFormat.of().toHexDigits(found.group().charAt(0))));
    }

    static String forPeople(String name) {
        return name.isEmpty() ? "(none)" : printable(name);
    }

    /** Behind an apostrophe if it could be a formula, or begins with one itself: two names must stay two. */
    static String forSpreadsheet(String name) {
        return FORMULA.matcher(name).lookingAt() ? "'" + name : name;
    }
}
