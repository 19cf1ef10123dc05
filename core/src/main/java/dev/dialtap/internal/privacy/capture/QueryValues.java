package dev.dialtap.internal.privacy.capture;

import dev.dialtap.internal.settings.PrivacySettings;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/** Hides the values in a query that may be content, such as a prompt. */
public final class QueryValues {
    private static final Pattern NAME = Pattern.compile("(?i)([\\w.$\\[\\]-]|%5[BD]){1,64}");
    private static final Pattern PLAIN_VALUE = Pattern.compile("[\\w.,:-]{1,128}");
    private static final Pattern HARMLESS_BY_DEFAULT =
            Pattern.compile(String.join("|", PrivacySettings.HARMLESS_PARAMETERS), Pattern.CASE_INSENSITIVE);

    private QueryValues() {}

    /** The URI of a call without bodies, for code that has no settings, such as the command-line tool. */
    public static String keepHarmlessByDefault(String uri) {
        return keepInUri(uri, (name, value) -> HARMLESS_BY_DEFAULT.matcher(name).matches() && isPlain(value));
    }

    /** Whether the value is one short word, and so cannot be a prompt. */
    static boolean isPlain(String value) {
        return PLAIN_VALUE.matcher(value).matches();
    }

    /**
     * The URI with {@code ***} for each query value that {@code kept} rejects. It gets the raw name and the decoded
     * value.
     */
    public static String keepInUri(String uri, BiPredicate<String, String> kept) {
        int start = uri.indexOf('?') + 1;
        return start == 0 ? uri : uri.substring(0, start) + keep(uri.substring(start), kept);
    }

    static String keep(String query, BiPredicate<String, String> kept) {
        String[] parameters = query.split("&", -1);
        for (int index = 0; index < parameters.length; index++) {
            String parameter = parameters[index];
            int equals = parameter.indexOf('=');
            // A parameter without a plausible name is treated as a value, because it may be content too.
            boolean named =
                    equals > 0 && NAME.matcher(parameter.substring(0, equals)).matches();
            String value = named ? parameter.substring(equals + 1) : parameter;
            if (!value.isEmpty() && !kept.test(named ? parameter.substring(0, equals) : "", decode(value))) {
                parameters[index] = named ? parameter.substring(0, equals + 1) + UriMask.MASK : UriMask.MASK;
            }
        }
        return String.join("&", parameters);
    }

    private static String decode(String value) {
        return UriMask.decode(value.replace('+', ' '));
    }
}
