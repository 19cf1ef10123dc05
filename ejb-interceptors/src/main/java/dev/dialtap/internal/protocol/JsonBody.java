package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.json.JsonScanner;
import dev.dialtap.internal.json.JsonTreeBuilder;
/** An answer that is one JSON document. Only its facts are kept. */
final class JsonBody implements ResponseBody {
    private final LlmProtocol api;
    private final MetadataBuilder facts;
    private final JsonTreeBuilder selection;
    private final JsonScanner skimmer;
    private boolean read;

    JsonBody(LlmProtocol api, MetadataBuilder facts) {
        this.api = api;
        this.facts = facts;
        selection = new JsonTreeBuilder(api.bodyShape());
        skimmer = new JsonScanner(selection);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        skimmer.write(bytes, offset, length);
        if (skimmer.isWhole()) {
            readFacts();
        }
    }

    @Override
    public boolean hasEvent() {
        return false;
    }

    @Override
    public long heldBytes() {
        return selection.heldBytes();
    }

    @Override
    public void stopAssembling() {
        selection.withholdContent();
    }

    @Override
    public ResponseMetadata finish() {
        readFacts();
        if (skimmer.isWhole()) {
            return facts.ofWholeBody();
        }
        return facts.ofDamagedBody(skimmer.isMalformed() ? Ending.UNREAD : Ending.BROKEN_OFF);
    }

    private void readFacts() {
        if (!read) {
            read = true;
            ErrorReader.read(selection.root(), false, facts);
            api.readBody(selection.root(), facts);
        }
    }
}
