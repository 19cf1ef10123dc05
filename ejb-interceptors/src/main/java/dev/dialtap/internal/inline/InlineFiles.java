package dev.dialtap.internal.inline;

import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.body.ByteSink;
import dev.dialtap.internal.body.InlineFile;
import dev.dialtap.internal.json.LeadingWhitespace;
import dev.dialtap.internal.protocol.AmazonEventFramer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.ResponseReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes one body on without its inline files, in little memory however large they are. Not thread-safe. */
public final class InlineFiles implements ByteSink {
    private final LlmProtocol protocol;
    private final int cap;
    private final ByteSink next;
    // A second reader, so that the one that bills still sees the bytes as they were sent.
    private final @Nullable ResponseReader assembly;
    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private boolean begun;
    private @Nullable FileRemover remover;

    private InlineFiles(LlmProtocol protocol, int cap, ByteSink next, @Nullable ResponseReader assembly) {
        this.protocol = protocol;
        this.cap = cap;
        this.next = next;
        this.assembly = assembly;
    }

    /** A multipart form comes out as JSON. */
    public static InlineFiles ofRequest(LlmProtocol protocol, int cap, ByteSink next) {
        return new InlineFiles(protocol, cap, next, null);
    }

    public static InlineFiles ofResponse(LlmProtocol protocol, int cap, ByteSink next) {
        return new InlineFiles(protocol, cap, next, new ResponseReader(protocol, cap));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int from = begun ? offset : preamble.skip(bytes, offset, end);
        if (!begun && from < end) {
            begun = true;
            remover = removerFor(bytes[from]);
        }
        pass(bytes, offset, from - offset);
        if (remover == null) {
            pass(bytes, from, end - from);
        } else {
            remover.write(bytes, from, end - from);
        }
    }

    /** Ends the body, and lists the files that it had. */
    public List<InlineFile> finish() {
        List<InlineFile> files = remover == null ? List.of() : remover.finish();
        if (assembly != null) {
            assembly.finish();
        }
        return files;
    }

    /** After {@link #finish}, a stream merged without its files. */
    public @Nullable BodyText assembled() {
        BodyText whole = assembly == null ? null : assembly.assembled();
        return whole != null && lostText() ? BodyText.cutAt(whole.bytes(), whole.length()) : whole;
    }

    /** Whether a long string that had been dropped turned out to be text. The body then ends there. */
    public boolean lostText() {
        return remover != null && remover.lostText();
    }

    public long heldBytes() {
        return (remover == null ? 0 : remover.heldBytes()) + (assembly == null ? 0 : assembly.heldBytes());
    }

    private @Nullable FileRemover removerFor(byte first) {
        if (assembly == null && first == '-' && protocol.takesForms()) {
            return new FormFileRemover(cap, this::pass);
        }
        // Amazon's frames have checksums, which a change would break.
        return AmazonEventFramer.beginsWith(first)
                ? null
                : new JsonFileRemover(FilePlaces.of(protocol.name()), first != '{' && first != '[', this::pass);
    }

    private void pass(byte[] bytes, int offset, int length) {
        if (length > 0 && assembly != null) {
            assembly.write(bytes, offset, length);
        }
        if (length > 0) {
            next.write(bytes, offset, length);
        }
    }
}
