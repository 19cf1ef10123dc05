package dev.dialtap.internal.protocol;

import dev.dialtap.internal.body.ByteSink;
import dev.dialtap.internal.json.JsonObject;
import dev.dialtap.internal.json.JsonScanner;
import dev.dialtap.internal.json.JsonTreeBuilder;
import dev.dialtap.internal.json.LeadingWhitespace;

/** Reads a request's parameters as its bytes pass. It keeps no copy of the body, and no input makes it throw. */
public final class RequestReader implements ByteSink {
    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private final LlmProtocol protocol;
    private final JsonTreeBuilder tree;
    private final JsonScanner scanner;

    public RequestReader(LlmProtocol protocol) {
        this.protocol = protocol;
        tree = new JsonTreeBuilder(protocol.requestSelector());
        scanner = new JsonScanner(tree);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int from = preamble.skip(bytes, offset, offset + length);
        scanner.write(bytes, from, offset + length - from);
    }

    /** Whether the body begins as a JSON object. */
    public boolean isReadable() {
        return tree.root() instanceof JsonObject
                && !(scanner.isMalformed() && tree.root().isBlank());
    }

    /** The parameters so far; of a body that is malformed or stops early, those that came before that point. */
    public RequestParameters finish() {
        return protocol.readRequest(tree.root());
    }
}
