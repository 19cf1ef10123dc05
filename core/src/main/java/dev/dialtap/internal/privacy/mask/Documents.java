package dev.dialtap.internal.privacy.mask;

import dev.dialtap.internal.protocol.json.ByteSearch;
import dev.dialtap.internal.protocol.json.JsonPosition;
import dev.dialtap.internal.protocol.json.JsonScanner;

/** Finds the JSON in a body, which is one document, one on each line or one in each server-sent event, and visits its tokens. */
final class Documents implements JsonScanner.Listener {
    private static final String DATA = "data:";

    /**
     * Receives the tokens. Names and strings come still escaped and without quotes. A truncated last token is visited
     * too.
     */
    interface Visitor {
        default void name(Text name, JsonPosition position) {}

        default void string(Text value, JsonPosition position) {}

        /** A number, {@code true}, {@code false}, {@code null}, or a bare word in malformed JSON. */
        default void literal(Text value, JsonPosition position) {}

        /** An object or array opens. The position is its own within its parent, not one inside it. */
        default void open(int bracket, JsonPosition position) {}

        /** An object or array closes. The position is the same as for {@link #open}. */
        default void close(int bracket, JsonPosition position) {}

        /** A document ends. One that is merely truncated does not count as malformed. */
        default void endDocument(Text document, boolean malformed) {}
    }

    private final Visitor visitor;
    private final JsonPosition position = new JsonPosition();
    private final JsonScanner scanner = JsonScanner.lenient(this);
    private Text scanned;

    private Documents(Text body, Visitor visitor) {
        this.visitor = visitor;
        scanned = body;
    }

    static void visit(Text body, Visitor visitor) {
        Documents documents = new Documents(body, visitor);
        boolean byteOrderMark = body.at(body.from) == (byte) 0xEF && body.at(body.from + 1) == (byte) 0xBB;
        int lineEnd = body.from;
        for (int at = byteOrderMark ? body.from + 3 : body.from; at < body.to; ) {
            at = body.skip(Ascii.SPACE, at);
            boolean event = body.has(DATA, at);
            int start = event ? body.skip(Ascii.SPACE, at + DATA.length()) : at;
            boolean bracket = body.at(start) == '{' || body.at(start) == '[';
            // Reuse the line end that was found, so that many documents on one line take linear time.
            if (lineEnd <= start && (event || !bracket)) {
                lineEnd = ByteSearch.lineEnd(body.bytes, start, body.to);
            }
            at = bracket ? documents.scan(body.part(start, event ? lineEnd : body.to)) : lineEnd;
        }
    }

    private int scan(Text text) {
        scanned = text;
        scanner.reset();
        position.reset();
        int end = scanner.scan(text.bytes, text.from, text.to);
        visitor.endDocument(text.part(text.from, end), scanner.isMalformed());
        return end;
    }

    @Override
    public boolean beginValue(byte[] bytes, int at) {
        boolean container = bytes[at] == '{' || bytes[at] == '[';
        if (container) {
            visitor.open(at, position);
            position.enter();
        }
        return container;
    }

    @Override
    public void leave(int at) {
        position.leave();
        visitor.close(at, position);
    }

    @Override
    public void tokenPart(byte[] bytes, int from, int to) {
        if (bytes[from] == '"') {
            visitor.string(scanned.part(from + 1, to), position);
        } else {
            visitor.literal(scanned.part(from, to), position);
        }
    }

    @Override
    public void endName(byte[] bytes, int from, int to) {
        endLeaf(bytes, from, to);
    }

    /**
     * Treats a string as a name if a colon follows it. In malformed JSON that is more reliable than the scanner's
     * state.
     */
    @Override
    public void endLeaf(byte[] bytes, int from, int to) {
        if (bytes[from] != '"') {
            visitor.literal(scanned.part(from, to), position);
        } else if (scanned.at(scanned.skip(Ascii.SPACE, to)) == ':') {
            position.nextMember(bytes, from + 1, to - 1);
            visitor.name(scanned.part(from + 1, to - 1), position);
        } else {
            visitor.string(scanned.part(from + 1, to - 1), position);
        }
    }
}
