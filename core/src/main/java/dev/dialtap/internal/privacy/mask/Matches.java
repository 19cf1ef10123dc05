package dev.dialtap.internal.privacy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** The ranges of one body that are to be replaced by markers. Not thread-safe. */
final class Matches {
    /** Bounds this list's memory, and how much the markers can lengthen a body. */
    static final int LIMIT = 100_000;

    static final String MARKER_START = "[masked:";

    /**
     * One range to replace.
     *
     * @param quote written around the marker: empty inside a string, and a quote if the marker replaces a bare JSON
     *     value
     */
    record Match(int start, int end, String kind, String quote) {
        String marker() {
            return quote + MARKER_START + kind + "]" + quote;
        }
    }

    private static final Comparator<Match> LONGEST_FIRST =
            Comparator.comparingInt(Match::start).thenComparingInt(match -> -match.end());

    private final List<Match> all = new ArrayList<>();

    void add(int start, int end, String kind) {
        add(new Match(start, end, kind, ""));
    }

    void add(Match match) {
        if (all.size() == LIMIT) {
            throw new MaskingLimitException("a body has more than " + LIMIT + " matches");
        }
        all.add(match);
    }

    int size() {
        return all.size();
    }

    List<Match> all() {
        return all;
    }

    /** Removes all matches but the first {@code count}. */
    void keepFirst(int count) {
        all.subList(count, all.size()).clear();
    }

    /** Removes the quotes from the markers from index {@code first} on, because the surrounding text is not JSON. */
    void unquoteFrom(int first) {
        all.subList(first, all.size()).replaceAll(match -> new Match(match.start(), match.end(), match.kind(), ""));
    }

    /** Sorts the matches from an index on, and merges those that overlap, so that no part of either stays unmasked. */
    void mergeFrom(int first) {
        if (all.size() - first < 2) {
            return;
        }
        all.subList(first, all.size()).sort(LONGEST_FIRST);
        int last = first;
        for (int index = first + 1; index < all.size(); index++) {
            Match kept = all.get(last);
            Match next = all.get(index);
            if (next.start() >= kept.end()) {
                all.set(++last, next);
            } else if (next.end() > kept.end()) {
                all.set(last, new Match(kept.start(), next.end(), kept.kind(), kept.quote()));
            }
        }
        keepFirst(last + 1);
    }

    /** Translates the positions of all matches from {@code first} on. */
    void moveFrom(int first, IntUnaryOperator position) {
        mergeFrom(first);
        all.subList(first, all.size())
                .replaceAll(match -> new Match(
                        position.applyAsInt(match.start()),
                        position.applyAsInt(match.end()),
                        match.kind(),
                        match.quote()));
    }

    /** The masked body, truncated at {@code end} or after the last match, whichever is later. */
    MaskedText applyTo(BodyText body, int end) {
        if (all.isEmpty()) {
            return new MaskedText(
                    end == body.length() ? body : new BodyText(body.bytes(), end, body.isCut()), Map.of());
        }
        mergeFrom(0);
        Map<String, Integer> counts = new TreeMap<>();
        ByteBuilder out = new ByteBuilder(Math.max(end, all.get(all.size() - 1).end())
                + all.stream()
                        .mapToInt(match -> match.marker().length() - (match.end() - match.start()))
                        .sum());
        int copied = 0;
        for (Match match : all) {
            out.add(body.bytes(), copied, match.start());
            out.add(match.marker().getBytes(UTF_8));
            copied = match.end();
            counts.merge(match.kind(), 1, Integer::sum);
        }
        out.add(body.bytes(), copied, Math.max(copied, end));
        return new MaskedText(new BodyText(out.array(), out.length(), body.isCut()), counts);
    }
}
