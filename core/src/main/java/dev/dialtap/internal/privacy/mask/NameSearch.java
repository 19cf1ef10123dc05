package dev.dialtap.internal.privacy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.body.BodyText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A fast pre-check of a body's quoted names that rules out the given JSON paths, so that most bodies need no full scan.
 */
final class NameSearch {
    private static final int SLOTS = 256;
    private static final int HASHED_BYTES = 3;

    /** The paths' names, by a hash of their last bytes. */
    private final String[][] bySlot = new String[SLOTS][0];

    private final List<List<String>> paths;

    NameSearch(List<List<String>> wanted) {
        // A name that is too short to hash is not looked for, and so counts as present.
        paths = wanted.stream()
                .map(path -> path.stream()
                        .filter(name -> name.length() >= HASHED_BYTES)
                        .toList())
                .toList();
        paths.stream().flatMap(List::stream).distinct().forEach(name -> {
            int slot = slot(name.getBytes(UTF_8), name.length());
            bySlot[slot] =
                    Stream.concat(Stream.of(bySlot[slot]), Stream.of(name)).toArray(String[]::new);
        });
    }

    /**
     * False if the body surely has none of the paths. The member names noted while it was read usually make a search
     * needless.
     */
    boolean mayHavePath(BodyText body) {
        return hasAllNamesOfAPath(body::mayHaveMember) && search(Text.of(body));
    }

    private boolean hasAllNamesOfAPath(Predicate<String> isPresent) {
        for (List<String> path : paths) {
            int present = 0;
            while (present < path.size() && isPresent.test(path.get(present))) {
                present++;
            }
            if (present == path.size()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the body has all the names of one path somewhere, or a word whose escapes could hide a name. */
    private boolean search(Text body) {
        Set<String> found = new HashSet<>();
        for (int quote = body.next('"', Math.min(HASHED_BYTES, body.to));
                quote < body.to;
                quote = body.next('"', quote + 1)) {
            int end = beforeListMark(body, quote);
            if (end >= HASHED_BYTES && Ascii.is(body.bytes[end - 1], Ascii.WORD)) {
                for (String name : bySlot[slot(body.bytes, end)]) {
                    if (body.at(end - name.length() - 1) == '"' && body.has(name, end - name.length())) {
                        found.add(name);
                    }
                }
                if (endsEscapedWord(body, end)) {
                    return true;
                }
            }
        }
        return hasAllNamesOfAPath(found::contains);
    }

    /** The end of the name before this quote, without the {@code []} that marks a list in a multipart form. */
    private static int beforeListMark(Text body, int quote) {
        int end = body.bytes[quote - 1] == ']' ? quote - 1 : quote;
        return body.bytes[end - 1] == '[' ? end - 1 : end;
    }

    /** Whether the word that ends here has an escape, which could hide a name. No usual encoder writes one. */
    private static boolean endsEscapedWord(Text body, int end) {
        int start = end;
        while (body.is(start - 1, Ascii.WORD)) {
            start--;
        }
        if (!body.has("\\u00", start - 1)) {
            return false;
        }
        int code = Character.digit(body.at(start + 3), 16) << 4 | Character.digit(body.at(start + 4), 16);
        return code == '[' || code == ']' || (code > 0 && Ascii.is((byte) code, Ascii.WORD));
    }

    private static int slot(byte[] bytes, int end) {
        return (bytes[end - 3] * 61 + bytes[end - 2] * 17 + bytes[end - 1]) & (SLOTS - 1);
    }
}
