package dev.dialtap.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.json.EventTemplate;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonScanner;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonTreeBuilder;
import dev.dialtap.internal.protocol.json.TemplateSlots;
import org.jspecify.annotations.Nullable;

/**
 * An answer that is a stream of events. Each event is read for its metadata and merged into the answer. An event that is
 * not JSON is skipped.
 */
final class StreamBody implements ResponseBody, Framer.Listener {
    private static final String DONE = "[DONE]";
    private static final int MAX_DONE_BYTES = 16;
    private static final int MAX_SLOTS = 8;

    private final AnswerReader api;
    private final MetadataBuilder metadata;
    private final AssembledAnswer assembly;

    private final TemplateSlots slots = new TemplateSlots(MAX_SLOTS);
    private final JsonTreeBuilder tree;
    private final JsonScanner scanner;
    private final Framer framer;

    private @Nullable EventTemplate template;
    private boolean hasEvent;
    private @Nullable Ending lastDamage;

    StreamBody(Framer.Framing framing, JsonSelector selector, AnswerReader api, MetadataBuilder metadata, int cap) {
        this.api = api;
        this.metadata = metadata;
        assembly = new AssembledAnswer(cap);
        tree = new JsonTreeBuilder(selector, assembly.room(), slots);
        scanner = new JsonScanner(tree);
        framer = framing.open(this);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        framer.write(bytes, offset, length);
    }

    /** See {@link Framer#flush}. */
    void flush() {
        framer.flush();
    }

    @Override
    public boolean hasEvent() {
        return hasEvent && !isDocument();
    }

    @Override
    public long heldBytes() {
        return framer.heldBytes()
                + assembly.heldBytes()
                + tree.heldBytes()
                + (template == null ? 0 : template.heldBytes());
    }

    @Override
    public void stopAssembling() {
        assembly.stop();
        tree.withholdContent();
        template = null;
    }

    @Override
    public ResponseMetadata finish() {
        framer.finish();
        if (isDocument()) {
            return lastDamage == null ? metadata.ofWholeBody() : metadata.ofDamagedBody(lastDamage);
        }
        return framer.isStream() ? metadata.ofStream() : ResponseMetadata.NONE;
    }

    @Override
    public @Nullable BodyText assembled() {
        return framer.isStream() && !isDocument() ? assembly.toText(api) : null;
    }

    @Override
    public void event(byte[] data, int from, int to, boolean namedError) {
        if (template != null && !namedError && template.fits(data, from, to)) {
            metadata.eventEnded();
            assembly.appendAgain(data, template.fragmentFrom(), template.fragmentTo());
        } else if (to - from <= MAX_DONE_BYTES
                && new String(data, from, to - from, UTF_8).strip().equals(DONE)) {
            hasEvent = true;
            metadata.terminated();
        } else if (to > from || namedError) {
            part(data, from, to);
            boolean repeatable = read(namedError);
            template = repeatable ? EventTemplate.of(data, from, to, slots) : null;
            reset();
        }
    }

    @Override
    public void part(byte[] data, int from, int to) {
        hasEvent = true;
        metadata.dataEventSeen();
        scanner.write(data, from, to - from);
    }

    @Override
    public void endOfParts(boolean namedError) {
        read(namedError);
        template = null;
        reset();
    }

    /** Whether the only event so far was a whole, non-streamed answer. */
    private boolean isDocument() {
        return framer.mayBeDocument() && !metadata.promisedMore();
    }

    /**
     * Reads the event, and returns whether it can serve as a template. It can once output has begun, if it only
     * appended one fragment or assembly has ended.
     */
    private boolean read(boolean namedError) {
        metadata.eventEnded();
        Json event = scanner.isWhole() ? tree.root() : Json.MISSING;
        lastDamage = scanner.isWhole() ? null : JsonBody.damage(scanner);
        boolean failed = ErrorReader.read(event, namedError, metadata);
        if (!(event instanceof JsonObject)) {
            return false;
        }
        api.readEvent(event, metadata);
        if (!assembly.isOpen()) {
            return metadata.hasOutput();
        }
        assembly.beginEvent();
        api.merge(event, assembly);
        if (failed) {
            assembly.set(assembly.root(), "error", event.get("error").or(ErrorReader.errorObjectOf(event)));
        }
        assembly.endEvent(tree.isCut());
        return metadata.hasOutput() && assembly.onlyAppended();
    }

    private void reset() {
        scanner.reset();
        tree.reset();
        slots.clear();
        if (!assembly.isOpen()) {
            tree.withholdContent();
        }
    }
}
