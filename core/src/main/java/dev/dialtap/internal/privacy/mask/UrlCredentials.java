package dev.dialtap.internal.privacy.mask;

/**
 * Finds the parts of a tool server's URL that may hold a token: the user info, long path segments and the query's
 * values.
 */
final class UrlCredentials {
    private static final int SHORTEST_TOKEN = 24;

    private UrlCredentials() {}

    /** Searches a URL that is still escaped, given without its quotes. */
    static void find(Text escaped, Matches matches) {
        int before = matches.size();
        Escapes.Decoded decoded = Escapes.decode(escaped);
        inUrl(decoded.text, matches);
        matches.moveFrom(before, decoded::escapedAt);
    }

    private static void inUrl(Text url, Matches matches) {
        Text place = url.part(url.from, url.next('?', url.from));
        int scheme = place.next(':', place.from);
        int host = place.has("://", scheme) ? scheme + "://".length() : place.from;
        Text authority = place.part(host, place.next('/', host));
        int userEnd = authority.to - 1;
        while (userEnd > host && authority.at(userEnd) != '@') {
            userEnd--;
        }
        add(url, host, userEnd, matches);
        for (int slash = authority.to; slash < place.to; ) {
            int end = place.next('/', slash + 1);
            if (isToken(place.part(slash + 1, end))) {
                add(url, slash + 1, end, matches);
            }
            slash = end;
        }
        for (int sign = place.to; sign < url.to; ) {
            Text parameter = url.part(sign + 1, url.next('&', sign + 1));
            int equals = parameter.next('=', parameter.from);
            add(url, equals < parameter.to ? equals + 1 : parameter.from, parameter.to, matches);
            sign = parameter.to;
        }
    }

    /**
     * A long segment with a capital or a digit is taken for a token, because ordinary segments are lower-case words.
     */
    private static boolean isToken(Text segment) {
        return segment.length() >= SHORTEST_TOKEN
                && (Ascii.classesOf(segment.bytes, segment.from, segment.to) & (Ascii.DIGIT | Ascii.UPPER)) != 0;
    }

    private static void add(Text url, int start, int end, Matches matches) {
        if (start < end && !CredentialMembers.isMarker(url.part(start, end))) {
            matches.add(start, end, CredentialMembers.KIND);
        }
    }
}
