package dev.dialtap.internal.privacy.mask;

import java.util.List;

/** Finds Microsoft's keys, which have no prefix but contain a known substring, the signature, at a fixed offset. */
final class AzureKeys {
    /**
     * @param before how many bytes of the key come before its signature
     * @param leastAfter how many must follow it
     * @param signs what the key may have beside letters and digits
     */
    private record Format(String signature, int before, int leastAfter, String signs) {
        int skip(Text text, int from, int limit) {
            int at = from;
            while (at < limit && (text.is(at, Ascii.ALPHANUMERIC) || signs.indexOf(text.at(at)) >= 0)) {
                at++;
            }
            return at;
        }
    }

    /** Longer than any key. It bounds the work for a word that is full of signatures. */
    private static final int LONGEST = 128;

    // In order: Azure OpenAI and most other services, AI Search, and two generations of Entra's client secrets.
    private static final List<Format> FORMATS = List.of(
            new Format("JQQJ9", 52, 0, ""),
            new Format("AzSe", 42, 6, ""),
            new Format("7Q~", 3, 31, "-_.~"),
            new Format("8Q~", 3, 31, "-_.~"));

    private AzureKeys() {}

    static List<String> signatures() {
        return FORMATS.stream().map(Format::signature).toList();
    }

    /** Adds the key whose signature begins here, if there is one. */
    static void findAround(Text text, int signature, Matches matches) {
        for (Format format : FORMATS) {
            int start = signature - format.before();
            int end = end(text, start, format);
            if (end > start) {
                matches.add(start, end, ApiKeys.KIND);
            }
        }
    }

    static boolean beginsAt(Text text, int start) {
        return FORMATS.stream().anyMatch(format -> end(text, start, format) > start);
    }

    private static int end(Text text, int start, Format format) {
        if (!text.has(format.signature(), start + format.before())) {
            return start;
        }
        int end = format.skip(text, start, start + LONGEST);
        if (end < start + format.before() + format.signature().length() + format.leastAfter()) {
            return start;
        }
        return text.has("==", end) ? end + 2 : text.at(end - 1) == '.' ? end - 1 : end;
    }
}
