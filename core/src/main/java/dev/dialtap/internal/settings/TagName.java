package dev.dialtap.internal.settings;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rule for tag names. It gives each tag one spelling, which reports can group by and use as an unquoted column
 * name.
 */
public final class TagName {
    public static final int MAX_TAGS = 16;
    public static final String RULE = "A tag's name is 1 to 64 ASCII letters, digits, dots, hyphens and underscores.";

    private static final Pattern VALID = Pattern.compile("[\\w.-]{1,64}");

    private TagName() {}

    /** The name as an entry has it; null if it breaks the rule. */
    public static @Nullable String normalize(String typed) {
        String name = typed.strip();
        return VALID.matcher(name).matches() ? name.toLowerCase(Locale.ROOT) : null;
    }
}
