package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.json.LeadingWhitespace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a response as its bytes pass, in bounded memory. It detects a stream or a JSON document from the bytes, since
 * content types are often wrong or missing. No input makes it throw.
 */
public final class ResponseReader implements ByteSink {
    private static final int BATCH_BYTES = 8 * 1024;

    private final LlmProtocol protocol;
    private final AnswerReader reader;
    private final int maxAssembledBytes;
    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private final MetadataBuilder metadata = new MetadataBuilder();
    private final ByteBuilder batched = new ByteBuilder();
    private @Nullable ResponseBody body;
    private ResponseMetadata fromHeaders = ResponseMetadata.NONE;
    private boolean assembling = true;

    public ResponseReader(LlmProtocol protocol, int maxAssembledBytes) {
        this.protocol = protocol;
        reader = protocol.newReader();
        this.maxAssembledBytes = maxAssembledBytes;
    }

    /** Takes the response's headers, unless its body has begun. */
    public void headers(Function<String, @Nullable String> header) {
        if (body == null) {
            metadata.billing().readHeaders(header);
            reader.readHeaders(header, metadata);
            fromHeaders = metadata.ofDamagedBody(Ending.UNREAD);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int from = preamble.skip(bytes, offset, end);
        if (from == end) {
            return;
        }
        reader.readBytes(bytes, from, end - from);
        if (body == null) {
            Framer.Framing framing = reader.framing(bytes[from]);
            body = framing == null
                    ? new JsonBody(protocol.bodySelector(), reader, metadata)
                    : new StreamBody(framing, protocol.eventSelector(), reader, metadata, maxAssembledBytes);
            if (!assembling) {
                body.stopAssembling();
            }
        }
        if (batched.length() + (end - from) > BATCH_BYTES) {
            readBatched();
        }
        // Once the first output has been timed, batch small writes: parsing each one separately would run on cold CPU
        // caches.
        if (end - from <= BATCH_BYTES / 4 && assembling && hasOutput() && body.hasEvent()) {
            batched.add(bytes, from, end);
        } else {
            readBatched();
            body.write(bytes, from, end - from);
        }
    }

    /** Whether a stream's first event with data has come. */
    public boolean hasEvent() {
        return body != null && body.hasEvent();
    }

    /** Whether a stream has brought text, reasoning, a refusal or a tool call. */
    public boolean hasOutput() {
        return metadata.hasOutput();
    }

    /** The answer's id, as soon as the event or document that holds it is whole. */
    public @Nullable String id() {
        readBatched();
        return metadata.id();
    }

    /** The route, corrected by what the response showed about the API. */
    public Route answered(Route asked) {
        readBatched();
        return reader.answered(asked);
    }

    /** How many events a stream has had. */
    public long events() {
        readBatched();
        return metadata.events();
    }

    /** The metadata read so far. Unlike {@link #finish}, it leaves the body open. */
    public ResponseMetadata soFar() {
        readBatched();
        if (body instanceof StreamBody stream) {
            stream.flush();
        }
        return hasEvent() ? metadata.ofStream() : metadata.ofWholeBody();
    }

    /** About how much heap is held for parsing and assembly. */
    public long heldBytes() {
        return body == null ? 0 : body.heldBytes() + batched.array().length;
    }

    /** Stops merging events and frees the content merged so far. Metadata is still read in full. */
    public void stopAssembling() {
        assembling = false;
        if (body != null) {
            body.stopAssembling();
        }
        readBatched();
        batched.shrinkTo(0);
    }

    /** After {@link #finish}, a stream merged into the API's non-streamed form. Null for any other body, or if assembly stopped. */
    public @Nullable BodyText assembled() {
        return body == null ? null : body.assembled();
    }

    /** The body's kept bytes as the log shows them. */
    public BodyText render(BodyText kept) {
        return reader.render(kept);
    }

    /** Ends the body. */
    @SuppressWarnings("ReferenceEquality") // Only the NONE instance itself lacks what the headers said.
    public ResponseMetadata finish() {
        if (body == null) {
            return fromHeaders.ending() == Ending.FAILED ? fromHeaders : fromHeaders.withEnding(Ending.EMPTY);
        }
        readBatched();
        ResponseMetadata read = body.finish();
        return read == ResponseMetadata.NONE ? fromHeaders : read;
    }

    private void readBatched() {
        int length = batched.length();
        if (length > 0 && body != null) {
            batched.clear();
            body.write(batched.array(), 0, length);
        }
    }
}
