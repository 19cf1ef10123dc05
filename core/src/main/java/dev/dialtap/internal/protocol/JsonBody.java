package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.json.JsonScanner;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonTreeBuilder;

/** An answer that is one JSON document. Only its metadata is kept. */
final class JsonBody implements ResponseBody {
    private final AnswerReader api;
    private final MetadataBuilder metadata;
    private final JsonTreeBuilder tree;
    private final JsonScanner scanner;
    private boolean read;

    JsonBody(JsonSelector selector, AnswerReader api, MetadataBuilder metadata) {
        this.api = api;
        this.metadata = metadata;
        tree = new JsonTreeBuilder(selector);
        scanner = new JsonScanner(tree);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        scanner.write(bytes, offset, length);
        if (scanner.isWhole()) {
            readFacts();
        }
    }

    @Override
    public boolean hasEvent() {
        return false;
    }

    @Override
    public long heldBytes() {
        return tree.heldBytes();
    }

    @Override
    public void stopAssembling() {
        tree.withholdContent();
    }

    @Override
    public ResponseMetadata finish() {
        readFacts();
        if (scanner.isWhole()) {
            return metadata.ofWholeBody();
        }
        return metadata.ofDamagedBody(damage(scanner));
    }

    /** The ending of a document that is not whole. */
    static Ending damage(JsonScanner scanner) {
        return scanner.isMalformed() ? Ending.UNREAD : Ending.BROKEN_OFF;
    }

    private void readFacts() {
        if (!read) {
            read = true;
            metadata.readDocument(tree.root(), api);
        }
    }
}
