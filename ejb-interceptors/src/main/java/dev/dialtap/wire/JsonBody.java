package dev.dialtap.wire;

import dev.dialtap.wire.ResponseSummary.Ending;

/** An answer that is one JSON document. Only its facts are kept. */
final class JsonBody implements ResponseBody {
    private final ApiReader api;
    private final Facts facts;
    private final Selection selection;
    private final Skimmer skimmer;
    private boolean read;

    JsonBody(ApiReader api, Facts facts) {
        this.api = api;
        this.facts = facts;
        selection = new Selection(api.bodyShape());
        skimmer = new Skimmer(selection);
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
    public ResponseSummary finish() {
        readFacts();
        if (skimmer.isWhole()) {
            return facts.ofWholeBody();
        }
        return facts.ofDamagedBody(skimmer.isMalformed() ? Ending.UNREAD : Ending.BROKEN_OFF);
    }

    private void readFacts() {
        if (!read) {
            read = true;
            Errors.read(selection.root(), false, facts);
            api.readBody(selection.root(), facts);
        }
    }
}
