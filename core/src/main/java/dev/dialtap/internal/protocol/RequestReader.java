package dev.dialtap.internal.protocol;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.body.MemberNames;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonScanner;
import dev.dialtap.internal.protocol.json.JsonTreeBuilder;
import dev.dialtap.internal.protocol.json.LeadingWhitespace;
import org.jspecify.annotations.Nullable;

/** Reads a request's parameters as its bytes pass. It keeps no copy of the body, and no input makes it throw. */
public final class RequestReader implements ByteSink {
    /**
     * Heap for selected content, in bytes. It fits the largest: a speech input of 4,096 characters, at two escapes
     * each.
     */
    private static final int CONTENT_ROOM = 64 * 1024;

    private static final int MAX_PARAMETER_BYTES = 256;

    private final LeadingWhitespace preamble = new LeadingWhitespace();
    private final MemberNames names = new MemberNames();
    private final RequestFormat format;
    private final JsonTreeBuilder tree;
    private final JsonScanner scanner;
    // The JSON scanner or a form reader, chosen by the body's first byte.
    private @Nullable ByteSink reader;

    public RequestReader(LlmProtocol protocol) {
        format = protocol.requests();
        tree = new JsonTreeBuilder(format.selector(), CONTENT_ROOM);
        scanner = new JsonScanner(tree, names);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int from = preamble.skip(bytes, offset, end);
        if (reader == null && from < end) {
            reader = bytes[from] == '-' && format.takesForms() ? new FormReader(MAX_PARAMETER_BYTES) : scanner;
        }
        if (reader != null) {
            reader.write(bytes, from, end - from);
        }
    }

    /** Whether the body begins as a JSON object, or as a form. */
    public boolean isReadable() {
        return root() instanceof JsonObject && !(scanner.isMalformed() && root().isBlank());
    }

    /** The parameters so far. A body that is malformed or cut gives those before the fault. */
    public RequestParameters finish() {
        return read().build();
    }

    /** The usage that the request implies, or null. See {@link ParametersBuilder#usage(Counts)}. */
    public @Nullable Counts usage() {
        return tree.isCut() ? null : read().usage();
    }

    /** The body's kept bytes as the log shows them. A form becomes a JSON object, without its files. */
    public BodyText render(BodyText kept) {
        if (!(reader instanceof FormReader)) {
            return scanner.isWhole() ? kept.withNames(names) : kept;
        }
        FormReader whole = new FormReader(kept.length());
        int from = new LeadingWhitespace().skip(kept.bytes(), 0, kept.length());
        whole.write(kept.bytes(), from, kept.length() - from);
        return kept.renderedAs(ByteBuilder.of(whole.fields().toString()), false);
    }

    private ParametersBuilder read() {
        return format.read(root(), reader instanceof FormReader);
    }

    private Json root() {
        return reader instanceof FormReader form ? form.fields() : tree.root();
    }
}
