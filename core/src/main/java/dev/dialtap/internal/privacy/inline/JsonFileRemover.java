package dev.dialtap.internal.privacy.inline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.body.InlineFile;
import dev.dialtap.internal.protocol.content.FilePlace;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.json.ByteSearch;
import dev.dialtap.internal.protocol.json.JsonPosition;
import dev.dialtap.internal.protocol.json.JsonScanner;
import dev.dialtap.internal.protocol.json.JsonSyntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Empties the files in JSON, or in a stream of it. A string is removed if its path and its {@code type} mark it as a file and it
 * is valid base64. From a syntax error that the scanner sees to the document's end, every long run of base64 is removed as well.
 */
final class JsonFileRemover implements FileRemover, JsonScanner.Listener {
    private static final byte[] NO_BYTES = {};

    /** What the scanner's current token is. */
    private enum Token {
        NAME,
        /** A value that gives the type, media type or format of a nearby file. */
        DESCRIBER,
        CANDIDATE,
        OTHER
    }

    private final FilePlaces places;
    private final boolean eventsAreLines;
    private final Base64Cutter next;
    private final FileList files = new FileList();
    private final JsonScanner scanner = JsonScanner.lenient(this);
    private final JsonPosition position = new JsonPosition();
    private final ByteBuilder text = new ByteBuilder();
    private Token token = Token.NAME;
    private @Nullable Level level;

    // The input array being processed, and the offset up to which it has been forwarded or buffered.
    private byte[] piece = NO_BYTES;
    private int passed;

    // A string that may be a file. The bytes after it are buffered until its object's "type" member is known.
    private @Nullable Candidate candidate;
    private final ByteBuilder behindCandidate = new ByteBuilder();

    JsonFileRemover(FilePlaces places, boolean eventsAreLines, ByteSink next) {
        this.places = places;
        this.eventsAreLines = eventsAreLines;
        this.next = new Base64Cutter(next);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        piece = bytes;
        passed = offset;
        for (int at = offset; at < end; at++) {
            int lineEnd = eventsAreLines ? ByteSearch.lineEnd(bytes, at, end) : end;
            while (at < lineEnd) {
                if (level == null) {
                    at = ByteSearch.either('{', '[', bytes, at, lineEnd);
                    scanner.reset();
                }
                at = scanner.scan(bytes, at, lineEnd);
            }
            if (lineEnd < end) {
                passUpTo(lineEnd);
                endDocument();
            }
        }
        passUpTo(end);
        piece = NO_BYTES;
    }

    @Override
    public List<InlineFile> finish() {
        endDocument();
        return files.all();
    }

    @Override
    public long heldBytes() {
        return behindCandidate.array().length + (candidate == null ? 0 : candidate.heldBytes());
    }

    /** Ends a document that may be cut short. */
    void endDocument() {
        decide();
        while (level != null) {
            leaveLevel(level);
        }
        endToken();
        next.stop();
    }

    @Override
    public boolean beginValue(byte[] bytes, int at) {
        cutIfMalformed(at);
        position.nextValue();
        if ((bytes[at] == '{' || bytes[at] == '[') && places.paths().mayLeadInto(position)) {
            level = new Level(level, bytes[at] == '[');
            position.enter();
            return true;
        }
        token = bytes[at] == '"' ? beginString(requireNonNull(level), at) : Token.OTHER;
        return false;
    }

    @Override
    public void leave(int at) {
        cutIfMalformed(at);
        if (candidate != null) {
            passUpTo(at + 1);
        }
        if (candidate != null && candidate.level == level) {
            decide();
        }
        leaveLevel(requireNonNull(level));
    }

    @Override
    public void tokenPart(byte[] bytes, int from, int to) {
        if (token == Token.CANDIDATE && candidate != null) {
            passed = candidate.take(bytes, passed, to);
            if (candidate.isText()) {
                token = Token.OTHER;
                release(candidate, false);
            }
        } else if (token != Token.OTHER) {
            cutIfMalformed(from);
            text.add(bytes, from, Math.min(to, from + JsonPosition.MAX_NAME_BYTES - text.length()));
        }
    }

    @Override
    public void endName(byte[] bytes, int from, int to) {
        tokenPart(bytes, from, to - 1);
        position.nextMember(text.array(), 1, text.length());
        if (position.name().indexOf('\\') >= 0) {
            byte[] name = withoutInvalidEscapes(position.name()).getBytes(UTF_8);
            position.nextMember(name, 0, name.length);
        }
        endToken();
    }

    @Override
    public void endLeaf(byte[] bytes, int from, int to) {
        if (token != Token.OTHER) {
            // The closing quote is passed on like any other byte.
            tokenPart(bytes, from, to - 1);
        }
        if (token == Token.DESCRIBER && level != null) {
            String value = JsonSyntax.decode(text.array(), 1, text.length());
            level.describe(position.name(), withoutInvalidEscapes(value));
        } else if (token == Token.CANDIDATE && candidate != null && candidate.place.ofType() == null) {
            decide();
        }
        endToken();
    }

    private Token beginString(Level holder, int quote) {
        FilePlace place = places.paths().at(position);
        if (place == null || (holder.type() != null && !place.accepts(holder.type()))) {
            return Level.isType(position.name()) || places.describers().contains(position.name())
                    ? Token.DESCRIBER
                    : Token.OTHER;
        }
        passUpTo(quote + 1);
        decide();
        candidate = new Candidate(place, position.pointer(), holder);
        return Token.CANDIDATE;
    }

    /**
     * Drops the backslashes of invalid escapes, which decoding keeps, to read the text as a server's lenient parser
     * would.
     */
    private static String withoutInvalidEscapes(String decoded) {
        return decoded.replace("\\", "");
    }

    private void cutIfMalformed(int from) {
        if (scanner.isMalformed()) {
            passUpTo(from);
            next.start();
        }
    }

    private void endToken() {
        token = Token.NAME;
        text.clear();
    }

    private void leaveLevel(Level ended) {
        ended.listFiles(files);
        level = ended.outer;
        position.leave();
    }

    /** Decides whether the buffered string is a file. The last {@code type} counts, as in a server's parser. */
    private void decide() {
        if (candidate != null) {
            boolean isFile = candidate.hasData() && candidate.place.accepts(candidate.level.type());
            if (isFile) {
                candidate.level.found(candidate, files);
            }
            release(candidate, isFile);
        }
    }

    private void release(Candidate decided, boolean isFile) {
        candidate = null;
        if (isFile) {
            decided.writeAsFile(next);
        } else {
            decided.writeAsText(next);
        }
        if (behindCandidate.length() > 0) {
            next.write(behindCandidate.array(), 0, behindCandidate.length());
            behindCandidate.clear();
        }
    }

    private void passUpTo(int to) {
        if (candidate != null && behindCandidate.length() + (to - passed) > Candidate.MAX_HELD_BYTES) {
            // The buffer is full. Keep the string, because a later type member could still mark it as text.
            release(candidate, false);
        }
        if (candidate != null) {
            behindCandidate.add(piece, passed, to);
        } else if (passed < to) {
            next.write(piece, passed, to - passed);
        }
        passed = to;
    }
}
