package dev.dialtap.internal.privacy.inline;

import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.body.InlineFile;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.json.LeadingWhitespace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes one body on without its inline files, in little memory however large they are. Not thread-safe. */
public final class InlineFiles implements ByteSink {
    private final LlmProtocol protocol;
    private final int cap;
    private final ByteSink next;
    // A separate reader assembles the stream without files, so that the billing reader still sees the original bytes.
    private final @Nullable ResponseReader assembly;
    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private @Nullable FileRemover remover;

    private InlineFiles(LlmProtocol protocol, int cap, ByteSink next, @Nullable ResponseReader assembly) {
        this.protocol = protocol;
        this.cap = cap;
        this.next = next;
        this.assembly = assembly;
    }

    /** Passes a request to {@code next} without its files. A multipart form is passed on as a JSON object of its fields. */
    public static InlineFiles ofRequest(LlmProtocol protocol, int cap, ByteSink next) {
        return new InlineFiles(protocol, cap, next, null);
    }

    public static InlineFiles ofResponse(LlmProtocol protocol, int cap, ByteSink next) {
        return new InlineFiles(protocol, cap, next, new ResponseReader(protocol, cap));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int from = remover != null ? offset : preamble.skip(bytes, offset, end);
        if (remover == null && from < end) {
            remover = removerFor(bytes[from]);
        }
        pass(bytes, offset, from - offset);
        if (remover != null) {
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
        return assembly == null ? null : assembly.assembled();
    }

    /** Whether a binary stream broke off or was damaged. What was passed on ends there. */
    public boolean lostText() {
        return remover != null && remover.lostText();
    }

    public long heldBytes() {
        return (remover == null ? 0 : remover.heldBytes()) + (assembly == null ? 0 : assembly.heldBytes());
    }

    private FileRemover removerFor(byte first) {
        FilePlaces places = protocol.filePlaces();
        if (assembly == null && first == '-' && protocol.requests().takesForms()) {
            return new FormFileRemover(places, cap, this::pass);
        }
        FileRemover ofFrames = assembly == null ? null : FrameFileRemover.ifBinary(protocol, first, next, assembly);
        return ofFrames != null ? ofFrames : new JsonFileRemover(places, first != '{' && first != '[', this::pass);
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
