package dev.dialtap.internal.privacy.mask;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.json.JsonPosition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins the strings that a stream's events have at the same path, to find a value that is split between events. It
 * needs no protocol, and so also covers the deltas that the assembled answer leaves out.
 */
final class JoinedDeltas implements Documents.Visitor {
    private static final int MAX_PLACES = 4096;

    /** The strings at one path, joined and still escaped. A seam is where one of them ends. */
    record Joined(ByteBuilder escaped, BitSet seams) {
        Text text() {
            return new Text(escaped.array(), 0, escaped.length());
        }

        boolean hasSeamIn(Matches.Match match) {
            int seam = seams.nextSetBit(match.start() + 1);
            return seam >= 0 && seam < match.end();
        }
    }

    private record Piece(long path, Text escaped) {}

    /**
     * The key by which strings are joined. It includes the event's indexes, since a stream interleaves choices and tool
     * calls.
     */
    private record Place(long path, long indexes) {}

    private final Map<Place, Joined> places = new HashMap<>();
    private final List<Piece> ofEvent = new ArrayList<>();
    private final Set<String> repeatedNames;
    // By depth, a hash of the names that lead to the current value.
    private final long[] pathHashes = new long[JsonPosition.MAX_DEPTH + 1];
    private final Text stream;
    private int eventDepth;
    private long indexes;
    private int events;

    private JoinedDeltas(Text stream, Set<String> repeatedNames) {
        this.stream = stream;
        this.repeatedNames = repeatedNames;
    }

    static Collection<Joined> of(BodyText stream, Set<String> repeatedNames) {
        JoinedDeltas deltas = new JoinedDeltas(Text.of(stream), repeatedNames);
        Documents.visit(deltas.stream, deltas);
        return deltas.events > 1 ? deltas.places.values() : List.of();
    }

    @Override
    public void open(int bracket, JsonPosition position) {
        int depth = position.depth();
        if (depth == 0) {
            // A stream that is one JSON array has its events one level down.
            eventDepth = stream.at(bracket) == '[' ? 1 : 0;
        }
        if (depth < JsonPosition.MAX_DEPTH) {
            pathHashes[depth + 1] = pathHashes[depth];
        }
    }

    @Override
    public void name(Text name, JsonPosition position) {
        if (position.depth() <= JsonPosition.MAX_DEPTH) {
            pathHashes[position.depth()] = name.hash(pathHashes[position.depth() - 1]);
        }
    }

    @Override
    public void string(Text value, JsonPosition position) {
        if (!repeatedNames.contains(position.name())) {
            long path = pathHashes[Math.min(position.depth(), JsonPosition.MAX_DEPTH)];
            ofEvent.add(new Piece(path * 131 + position.depth(), value));
        }
    }

    @Override
    public void literal(Text value, JsonPosition position) {
        if (position.name().endsWith("index") || position.name().endsWith("Index")) {
            indexes = value.hash(indexes * 1_000_003);
        }
    }

    @Override
    public void close(int bracket, JsonPosition position) {
        if (position.depth() == eventDepth) {
            endEvent();
        }
    }

    @Override
    public void endDocument(Text document, boolean malformed) {
        endEvent();
    }

    private void endEvent() {
        events += ofEvent.isEmpty() ? 0 : 1;
        for (Piece piece : ofEvent) {
            Joined joined = places.computeIfAbsent(
                    new Place(piece.path(), indexes), place -> new Joined(new ByteBuilder(), new BitSet()));
            joined.escaped().add(piece.escaped().bytes, piece.escaped().from, piece.escaped().to);
            joined.seams().set(joined.escaped().length());
            if (places.size() > MAX_PLACES) {
                throw new MaskingLimitException("a stream has strings in more than " + MAX_PLACES + " places");
            }
        }
        ofEvent.clear();
        indexes = 0;
    }
}
