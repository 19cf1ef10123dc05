package dev.dialtap.internal.privacy.mask;

import dev.dialtap.internal.protocol.json.JsonPosition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One search of a body for sensitive values. It decodes escapes, but reports positions in the original bytes. */
final class Search {
    /** How many levels of JSON inside strings are parsed, and also how many further levels of escapes are decoded. */
    private static final int MAX_NESTING = 4;
    /** The length of the shortest mail address. No built-in kind has a shorter value. */
    private static final int SHORTEST_VALUE = 6;

    /** What a search looks for, and which values it skips. The {@code patterns} are the operator's own. */
    record Rules(List<Recogniser> builtIn, List<Recogniser> patterns, NamedValues named, OpaqueValues opaque) {}

    private final Rules rules;
    private final int shortest;
    private final Matches matches = new Matches();
    // Reused for each value, so that decoding stays in the processor's cache.
    private final Deque<byte[]> spareArrays = new ArrayDeque<>();

    Search(Rules rules) {
        this.rules = rules;
        shortest = rules.patterns().isEmpty() ? SHORTEST_VALUE : 1;
    }

    Matches inBody(Text body) {
        body(body, 0);
        return matches;
    }

    /** Searches a string that is still escaped, given without its quotes. */
    Matches inString(Text escaped) {
        string(escaped, 0);
        return matches;
    }

    private void body(Text body, int nesting) {
        InBody search = new InBody(body, nesting);
        Documents.visit(body, search);
        text(body.part(search.searched, body.to));
    }

    /** Searches each token of a body's JSON. Text between documents, and a malformed document, is also searched as plain text. */
    private final class InBody implements Documents.Visitor {
        private final Text body;
        private final int nesting;
        private int searched;
        private int firstMatchOfDocument = matches.size();
        private boolean hasBareWord;

        InBody(Text body, int nesting) {
            this.body = body;
            this.nesting = nesting;
            searched = body.from;
        }

        @Override
        public void name(Text name, JsonPosition position) {
            Search.this.string(name, nesting);
        }

        @Override
        public void string(Text value, JsonPosition position) {
            if (!rules.opaque().isEncoded(value, position)) {
                value(value, position, nesting);
            }
        }

        /** A number with a match becomes a marker in quotes, so that the JSON stays valid. */
        @Override
        public void literal(Text value, JsonPosition position) {
            if (!value.isAll(Ascii.DIGIT)) {
                hasBareWord |= !isLiteral(value);
                return;
            }
            int before = matches.size();
            value(value, position, nesting);
            if (matches.size() > before) {
                String kind = matches.all().get(before).kind();
                matches.keepFirst(before);
                matches.add(new Matches.Match(value.from, value.to, kind, "\\".repeat((1 << nesting) - 1) + '"'));
            }
        }

        @Override
        public void endDocument(Text document, boolean malformed) {
            if (malformed || hasBareWord) {
                matches.unquoteFrom(firstMatchOfDocument);
            } else {
                text(body.part(searched, document.from));
                searched = document.to;
            }
            firstMatchOfDocument = matches.size();
            hasBareWord = false;
        }
    }

    /** Whether a word is a number, {@code true}, {@code false} or {@code null}, possibly truncated. */
    private static boolean isLiteral(Text word) {
        if (word.is(word.from, Ascii.LETTER)) {
            String start = word.ascii(word.from, word.to);
            return "true".startsWith(start) || "false".startsWith(start) || "null".startsWith(start);
        }
        int at = word.skip(Ascii.DIGIT, word.at(word.from) == '-' ? word.from + 1 : word.from);
        if (word.at(at) == '.') {
            at = word.skip(Ascii.DIGIT, at + 1);
        }
        if ((word.at(at) | 0x20) == 'e') {
            at = word.skip(Ascii.DIGIT, word.has("+", at + 1) || word.has("-", at + 1) ? at + 2 : at + 1);
        }
        return at == word.to;
    }

    private void value(Text escaped, JsonPosition position, int nesting) {
        String kind = rules.named().kindOf(escaped, position);
        if (kind != null) {
            matches.add(escaped.from, escaped.to, kind);
            return;
        }
        int before = matches.size();
        string(escaped, nesting);
        if (matches.size() == before || !escaped.isAll(Ascii.DIGIT)) {
            return;
        }
        if (OpaqueValues.isCounted(position.name())) {
            matches.keepFirst(before);
        } else if (OpaqueValues.isId(position.name())) {
            // The built-in kinds skip ids, which resemble cards by chance. An operator's pattern may be meant for ids,
            // so it still applies.
            matches.keepFirst(before);
            rules.patterns().forEach(pattern -> pattern.find(escaped, matches));
        }
    }

    private void string(Text escaped, int nesting) {
        if (escaped.length() < shortest) {
            return;
        }
        int before = matches.size();
        Escapes.Decoded decoded = decode(escaped);
        Text value = decoded == null ? escaped : decoded.text;
        byte first = value.at(value.skip(Ascii.SPACE, value.from));
        if ((first == '{' || first == '[') && nesting < MAX_NESTING) {
            body(value, nesting + 1);
        } else {
            text(value);
        }
        if (decoded != null) {
            moveBack(before, decoded);
        }
    }

    private void text(Text text) {
        if (text.length() >= shortest) {
            for (Recogniser pattern : rules.patterns()) {
                pattern.find(text, matches);
            }
            recognise(text, 0);
        }
    }

    /** Runs the recognisers, first decoding any further escapes, as in code or in JSON quoted in prose. */
    private void recognise(Text text, int depth) {
        Escapes.Decoded decoded = depth < MAX_NESTING ? decode(text) : null;
        if (decoded != null) {
            int before = matches.size();
            recognise(decoded.text, depth + 1);
            moveBack(before, decoded);
        } else {
            for (Recogniser recogniser : rules.builtIn()) {
                recogniser.find(text, matches);
            }
        }
    }

    /** The decoded text, or null if there is no escape. Its array is reused after {@link #moveBack}. */
    private Escapes.@Nullable Decoded decode(Text escaped) {
        if (!Escapes.hasAny(escaped)) {
            return null;
        }
        byte[] spare = spareArrays.poll();
        return Escapes.decode(
                escaped, spare != null && spare.length >= escaped.length() ? spare : new byte[escaped.length()]);
    }

    /** Maps the matches from {@code firstMatch} on back to the escaped text, and frees the decoded text's array. */
    private void moveBack(int firstMatch, Escapes.Decoded decoded) {
        spareArrays.push(decoded.text.bytes);
        if (matches.size() > firstMatch) {
            matches.moveFrom(firstMatch, decoded::escapedAt);
        }
    }
}
