package dev.dialtap.internal.protocol;

import dev.dialtap.internal.body.ByteSink;
import dev.dialtap.internal.json.LeadingWhitespace;
import dev.dialtap.api.LlmApi;
import org.jspecify.annotations.Nullable;

/**
 * Reads a response as its bytes pass, in bounded memory. The bytes tell a stream from a JSON document, since content
 * types are often wrong or missing. No input makes it throw.
 */
public final class ResponseReader implements ByteSink {
    private final LlmApi api;
    private final int maxAssembledBytes;
    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private final MetadataBuilder facts = new MetadataBuilder();
    private @Nullable ResponseBody body;
    private boolean assembling = true;

    public ResponseReader(LlmApi api, int maxAssembledBytes) {
        this.api = api;
        this.maxAssembledBytes = maxAssembledBytes;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int from = preamble.skip(bytes, offset, end);
        if (from == end) {
            return;
        }
        if (body == null) {
            body = bytes[from] == '{' || bytes[from] == '['
                    ? new JsonBody(LlmProtocol.of(api), facts)
                    : new StreamBody(LlmProtocol.of(api), facts, maxAssembledBytes, true);
            if (!assembling) {
                body.stopAssembling();
            }
        }
        body.write(bytes, from, end - from);
    }

    /** Whether a stream's first event with data has come. */
    public boolean hasEvent() {
        return body != null && body.hasEvent();
    }

    /** Whether a stream has brought text, reasoning, a refusal or a tool call. */
    public boolean hasOutput() {
        return facts.hasOutput();
    }

    /** The answer's id, as soon as the event or document that holds it is whole. */
    public @Nullable String id() {
        return facts.id();
    }

    /** About how much heap is held for parsing and assembly. */
    public long heldBytes() {
        return body == null ? 0 : body.heldBytes();
    }

    /** Lets all content go. Everything else in the summary stays exact. */
    public void stopAssembling() {
        assembling = false;
        if (body != null) {
            body.stopAssembling();
        }
    }

    /** Ends the body. */
    public ResponseMetadata finish() {
        return body == null ? ResponseMetadata.NONE.withEnding(ResponseMetadata.Ending.EMPTY) : body.finish();
    }
}
