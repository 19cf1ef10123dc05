package dev.dialtap.internal.protocol;

import dev.dialtap.internal.json.EventTemplate;
import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonObject;
import dev.dialtap.internal.json.JsonScanner;
import dev.dialtap.internal.json.JsonTreeBuilder;
import dev.dialtap.internal.json.TemplateSlots;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Reads each event of a stream for its facts and merges it into the answer. An event that is no JSON is skipped. */
final class EventReader implements SseFramer.Listener {
    private static final String DONE = "[DONE]";
    private static final int MAX_DONE_BYTES = 16;
    private static final int MAX_GAPS = 8;

    private final LlmProtocol api;
    private final MetadataBuilder facts;
    private final AssembledAnswer assembly;
    private final boolean takesShortcut;
    private final TemplateSlots gaps = new TemplateSlots(MAX_GAPS);
    private final JsonTreeBuilder selection;
    private final JsonScanner skimmer;

    private @Nullable EventTemplate frame;
    private boolean hasEvent;
    private long shortcuts;

    EventReader(LlmProtocol api, MetadataBuilder facts, AssembledAnswer assembly, boolean takesShortcut) {
        this.api = api;
        this.facts = facts;
        this.assembly = assembly;
        this.takesShortcut = takesShortcut;
        selection = new JsonTreeBuilder(api.eventShape(), assembly.room(), gaps);
        skimmer = new JsonScanner(selection);
        if (!assembly.isOpen()) {
            selection.withholdContent();
        }
    }

    boolean hasEvent() {
        return hasEvent;
    }

    /** How many events were recognised by their frame. */
    long shortcuts() {
        return shortcuts;
    }

    long heldBytes() {
        return selection.heldBytes() + (frame == null ? 0 : frame.heldBytes());
    }

    void withholdContent() {
        selection.withholdContent();
        frame = null;
    }

    @Override
    public void event(byte[] data, int from, int to, boolean namedError) {
        if (frame != null && !namedError && frame.fits(data, from, to)) {
            shortcuts++;
            assembly.appendAgain(data, frame.fragmentFrom(), frame.fragmentTo());
        } else if (to - from <= MAX_DONE_BYTES
                && new String(data, from, to - from, UTF_8).strip().equals(DONE)) {
            hasEvent = true;
            facts.terminated();
        } else if (to > from || namedError) {
            part(data, from, to);
            boolean repeatable = read(namedError) && takesShortcut;
            frame = repeatable ? EventTemplate.of(data, from, to, gaps) : null;
            reset();
        }
    }

    @Override
    public void part(byte[] data, int from, int to) {
        hasEvent = true;
        facts.dataCame();
        skimmer.write(data, from, to - from);
    }

    @Override
    public void endOfParts(boolean namedError) {
        read(namedError);
        frame = null;
        reset();
    }

    /** Returns whether the same event with another fragment would do nothing but append that fragment. */
    private boolean read(boolean namedError) {
        Json event = skimmer.isWhole() ? selection.root() : Json.MISSING;
        boolean failed = ErrorReader.read(event, namedError, facts);
        if (!(event instanceof JsonObject)) {
            return false;
        }
        api.readEvent(event, facts);
        if (!assembly.isOpen()) {
            return facts.hasOutput();
        }
        assembly.beginEvent();
        api.merge(event, assembly);
        if (failed) {
            assembly.set(assembly.root(), "error", event.get("error").or(ErrorReader.flat(event)));
        }
        assembly.endEvent(selection.isCut());
        return facts.hasOutput() && assembly.onlyAppended();
    }

    private void reset() {
        skimmer.reset();
        gaps.clear();
        if (!assembly.isOpen()) {
            selection.withholdContent();
        }
    }
}
