package dev.dialtap.internal.privacy.capture;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the credentials in a URI and keeps every other character. It takes any text, since callers send broken URIs. */
final class UriMask {
    static final String MASK = "***";
    /** How many levels of URIs nested in parameters are searched for credentials. */
    private static final int NESTING = 2;

    private static final Pattern ESCAPE = Pattern.compile("%(?:25){0,2}(\\p{XDigit}{2})");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.*]|[^:]*)(:\\d*)?");

    private final NameFilter credentials;

    UriMask(List<Pattern> credentials) {
        this.credentials = new NameFilter(credentials);
    }

    String query(String query) {
        return parameters(query, false, NESTING);
    }

    String uri(String uri) {
        return uri(uri, NESTING);
    }

    private String uri(String uri, int nesting) {
        return parameters(withoutUserInfo(uri), true, nesting);
    }

    private static String withoutUserInfo(String uri) {
        int at = uri.lastIndexOf('@');
        if (at < 0) {
            return uri;
        }
        int slash = endOf(uri, 0, "/?#");
        boolean slashes = uri.startsWith("//", slash) && (slash == 0 || uri.charAt(slash - 1) == ':');
        int start = slashes ? slash + 2 : 0;
        int end = endOf(uri, start, "/?#");
        int inAuthority = uri.lastIndexOf('@', end);
        if (inAuthority >= start) {
            at = inAuthority;
        } else if (!slashes || HOST_AND_PORT.matcher(uri).region(start, end).matches()) {
            // The @ is in the path or query, so there is no user info. An authority that is not a valid host and port
            // is masked below instead, since it may be the start of a password with an unescaped / ? or #.
            return uri;
        }
        boolean mailAddress = !slashes && (uri.lastIndexOf(':', at) < 0 || uri.lastIndexOf(' ', at) >= 0);
        return mailAddress ? uri : uri.substring(0, start) + MASK + uri.substring(at);
    }

    private String parameters(String text, boolean startsInPath, int nesting) {
        if (text.indexOf('=') < 0) {
            return text;
        }
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        boolean inPath = startsInPath;
        int start = 0;
        while (start < text.length()) {
            int end = endOf(text, start, inPath ? "/,;&?#" : ";&?#");
            int value = endOf(text, start, end, "=") + 1;
            if (value < end
                    && (isCredential(text.substring(start, value - 1))
                            || holdsCredential(text.substring(value, end), nesting))) {
                end = endOf(text, value, inPath ? "/;?#" : "&#");
                masked.append(text, copied, value).append(MASK);
                copied = end;
            }
            inPath &= !text.startsWith("?", end) && !text.startsWith("#", end);
            start = end + 1;
        }
        return copied == 0 ? text : masked.append(text, copied, text.length()).toString();
    }

    private boolean isCredential(String rawName) {
        String name = decode(rawName).replace('+', ' ').strip();
        int index = name.indexOf('[');
        return credentials.matches(name)
                || (index > 0
                        && (credentials.matches(name.substring(0, index))
                                || credentials.matches(name.substring(name.lastIndexOf('[') + 1)
                                        .replace("]", ""))));
    }

    /** Whether the value is itself a URI with a credential, as a redirect or callback address may be. */
    private boolean holdsCredential(String rawValue, int nesting) {
        String value = decode(rawValue);
        return nesting > 0 && !uri(value, nesting - 1).equals(value);
    }

    /** Decodes percent escapes. Unlike {@code URLDecoder}, it leaves a malformed escape as it is. */
    static String decode(String text) {
        return text.indexOf('%') < 0
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private static int endOf(String text, int from, String delimiters) {
        return endOf(text, from, text.length(), delimiters);
    }

    private static int endOf(String text, int from, int to, String delimiters) {
        int end = from;
        while (end < to && delimiters.indexOf(text.charAt(end)) < 0) {
            end++;
        }
        return end;
    }
}
