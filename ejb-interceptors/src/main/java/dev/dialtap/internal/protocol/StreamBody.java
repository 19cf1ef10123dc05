package dev.dialtap.internal.protocol;

/** An answer that is a stream of server-sent events. */
final class StreamBody implements ResponseBody {
    private final LlmProtocol api;
    private final MetadataBuilder facts;
    private final AssembledAnswer assembly;
    private final EventReader events;
    private final SseFramer framer;

    StreamBody(LlmProtocol api, MetadataBuilder facts, int maxAssembledBytes, boolean takesShortcut) {
        this.api = api;
        this.facts = facts;
        assembly = new AssembledAnswer(maxAssembledBytes);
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
    public ResponseMetadata finish() {
        framer.finish();
        return framer.sawField() ? facts.ofStream(assembly.toText(api)) : ResponseMetadata.NONE;
    }
}
