package dev.dialtap.cli.format;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes the names that callers choose, so that a terminal or spreadsheet shows them as plain text. */
public final class Names {
    // Matches where a spreadsheet could see a formula begin. That includes after a semicolon or tab, because a
    // spreadsheet that splits there honours quotes only in the first column.
    private static final Pattern BEFORE_FORMULA = Pattern.compile(
            "^(?=[\\t\\r\\n])|(?:^|(?<=[;\\t\\r\\n]))(?='|[\"\\s\\p{Z}\\p{C}&&[^\\t\\r\\n]]*+[=+\\-@＝＋－＠])");
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

    private Names() {}

    /** Replaces each control character by its Unicode escape. */
    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u" + HexFormat.of().toHexDigits(found.group().charAt(0))));
    }

    public static String forPeople(String name) {
        return name.isEmpty() ? "(none)" : printable(name);
    }

    /** Puts an apostrophe before a formula, and before a leading apostrophe so that different names stay different. */
    static String forSpreadsheet(String name) {
        return BEFORE_FORMULA.matcher(name).replaceAll("'");
    }
}
