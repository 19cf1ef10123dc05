package dev.dialtap.wire;

/** An answer that is a stream of server-sent events. */
final class StreamBody implements ResponseBody {
    private final ApiReader api;
    private final Facts facts;
    private final Assembly assembly;
    private final EventReader events;
    private final SseFramer framer;

    StreamBody(ApiReader api, Facts facts, int maxAssembledBytes, boolean takesShortcut) {
        this.api = api;
        this.facts = facts;
        assembly = new Assembly(maxAssembledBytes);
        events = new EventReader(api, facts, assembly, takesShortcut);
        framer = new SseFramer(events);
    }

    /** How many events were recognised by their frame. */
    long shortcuts() {
        return events.shortcuts();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        framer.write(bytes, offset, length);
    }

    @Override
    public boolean hasEvent() {
        return events.hasEvent();
    }

    @Override
    public long heldBytes() {
        return framer.heldBytes() + events.heldBytes() + assembly.heldBytes();
    }

    @Override
    public void stopAssembling() {
        assembly.stop();
        events.withholdContent();
    }

    @Override
    public ResponseSummary finish() {
        framer.finish();
        return framer.sawField() ? facts.ofStream(assembly.toText(api)) : ResponseSummary.NONE;
    }
}
