package dev.dialtap.internal.privacy.inline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.body.InlineFile;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.json.ByteSearch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a binary event stream into one line of JSON for each event, without files. */
record FrameFileRemover(Framer.Binary framer, JsonFileRemover inEvents) implements FileRemover {
    private static final byte[] DATA = "data:".getBytes(UTF_8);
    private static final byte[] LINE_END = {'\n'};

    /**
     * A remover for a binary stream, or null if a body with this first byte is not one. The events go to
     * {@code assembly} as server-sent events, because a frame with its file removed would fail its checksum.
     */
    static @Nullable FileRemover ifBinary(LlmProtocol protocol, byte first, ByteSink next, ByteSink assembly) {
        Lines lines = new Lines(protocol.filePlaces(), next, assembly);
        Framer.Framing framing = protocol.newReader().framing(first);
        return framing != null && framing.open(lines) instanceof Framer.Binary framer
                ? new FrameFileRemover(framer, lines.inEvents)
                : null;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        framer.write(bytes, offset, length);
    }

    @Override
    public List<InlineFile> finish() {
        return inEvents.finish();
    }

    @Override
    public long heldBytes() {
        return framer.heldBytes() + inEvents.heldBytes();
    }

    @Override
    public boolean lostText() {
        return !framer.isBetweenFrames();
    }

    private static final class Lines implements Framer.Listener {
        private final JsonFileRemover inEvents;
        private final ByteSink next;
        private final ByteSink assembly;
        private boolean inLine;

        Lines(FilePlaces places, ByteSink next, ByteSink assembly) {
            this.next = next;
            this.assembly = assembly;
            inEvents = new JsonFileRemover(places, false, this::pass);
        }

        @Override
        public void part(byte[] data, int from, int to) {
            inEvents.write(data, from, to - from);
        }

        @Override
        public void endOfParts(boolean namedError) {
            inEvents.endDocument();
            pass(LINE_END, 0, 1);
            assembly.write(LINE_END, 0, 1);
        }

        private void pass(byte[] bytes, int offset, int length) {
            next.write(bytes, offset, length);
            int end = offset + length;
            for (int from = offset, to; from < end; from = to) {
                to = Math.min(ByteSearch.indexOf('\n', bytes, from, end) + 1, end);
                assembly.write(DATA, 0, inLine ? 0 : DATA.length);
                assembly.write(bytes, from, to - from);
                inLine = bytes[to - 1] != '\n';
            }
        }
    }
}
