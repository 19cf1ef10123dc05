package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.json.JsonSyntax;
import dev.dialtap.internal.protocol.json.JsonTreeBuilder;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import org.jspecify.annotations.Nullable;

/**
 * A stream's events, merged into one non-streamed answer. Protocols must change it only through these methods, which
 * track its size and detect an event that only appended one fragment. Such an event can serve as a template for the
 * next ones.
 */
public final class AssembledAnswer {

    private static final int LARGEST_CAP = 512 * 1024 * 1024;

    private enum State {
        OPEN,
        /** The answer has reached its size limit, and nothing more is merged. */
        CUT,
        /** The content was dropped to free memory, and nothing more is merged. */
        STOPPED
    }

    private final int cap;
    private JsonObject root = new JsonObject();
    private long weight;
    private State state = State.OPEN;

    private int changes;
    private @Nullable JsonString appendedTo;

    AssembledAnswer(int cap) {
        this.cap = Math.max(0, Math.min(cap, LARGEST_CAP));
    }

    int room() {
        return cap + JsonTreeBuilder.STRUCTURE_ROOM;
    }

    /** Whether events are still merged. */
    boolean isOpen() {
        return state == State.OPEN;
    }

    public JsonObject root() {
        return root;
    }

    /** The approximate heap size in bytes, including the spare capacity of growing strings. */
    long heldBytes() {
        return weight + weight / 2;
    }

    void stop() {
        state = State.STOPPED;
        root = new JsonObject();
        appendedTo = null;
        weight = 0;
    }

    void beginEvent() {
        changes = 0;
        appendedTo = null;
    }

    void endEvent(boolean eventWasCut) {
        if (isOpen() && (eventWasCut || weight > room())) {
            state = State.CUT;
        }
    }

    boolean onlyAppended() {
        return changes == 1 && appendedTo != null;
    }

    /**
     * Sets a member. A blank value never replaces an existing one, since events send unchanged members as null or
     * empty.
     */
    public void set(JsonObject object, String name, Json value) {
        Json old = object.get(name);
        if (value.isKept() && !(old.isKept() && value.isBlank()) && !value.isSameLeaf(old)) {
            put(object, name, value);
        }
    }

    public void setAll(JsonObject object, Json source) {
        source.members().forEach((name, value) -> set(object, name, value));
    }

    public void setAllBut(JsonObject object, Json source, String leftOut) {
        source.members().forEach((name, value) -> {
            if (!name.equals(leftOut)) {
                set(object, name, value);
            }
        });
    }

    /**
     * For {@link AnswerReader#complete}: replaces an object's string member {@code joined}, whose fragments add up to
     * JSON, with that JSON under {@code name}. JSON that was cut short stays a string.
     */
    public static void parseJoined(Json holder, String joined, String name) {
        String json = holder.get(joined).text();
        if (holder instanceof JsonObject object && (json == null || JsonSyntax.isValue(json))) {
            object.remove(joined);
            if (json != null) {
                object.put(name, JsonVerbatim.of(json));
            }
        }
    }

    /** Sets a member to a default text, unless an event has set it. The text must need no escapes. */
    public void assume(JsonObject object, String name, String text) {
        if (!object.get(name).isKept()) {
            put(object, name, JsonString.of(text));
        }
    }

    /** Appends a string to a member. A value of another type is set only if the member is blank. */
    public void append(JsonObject object, String name, Json fragment) {
        Json old = object.get(name);
        if (fragment instanceof JsonString piece && old instanceof JsonString whole) {
            if (!piece.isBlank()) {
                whole.spelling.add(piece.spelling.array(), 0, piece.spelling.length());
                changed(piece.spelling.length());
                appendedTo = whole;
            }
        } else if (fragment instanceof JsonString || old.isBlank()) {
            set(object, name, fragment);
        }
    }

    /** Appends a fragment to the string that the last event {@linkplain #onlyAppended() appended to}. */
    void appendAgain(byte[] bytes, int from, int to) {
        if (appendedTo != null && isOpen()) {
            appendedTo.spelling.add(bytes, from, to);
            weight += to - from;
            endEvent(false);
        }
    }

    /** The object under a name, created if it is absent. */
    public JsonObject object(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonObject object ? object : put(parent, name, new JsonObject());
    }

    /** The array under a name, created if it is absent. */
    public JsonArray array(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonArray array ? array : put(parent, name, new JsonArray());
    }

    /** The object at an index, created if it is absent. */
    public JsonObject element(JsonArray array, int index) {
        return array.at(index) instanceof JsonObject object ? object : newElement(array, index);
    }

    public JsonObject newElement(JsonArray array, int index) {
        JsonObject element = new JsonObject();
        array.addAt(index, element);
        changed(element.weight());
        return element;
    }

    public void add(JsonArray array, Json element) {
        array.add(element);
        changed(element.weight());
    }

    /** Adds a list's elements to the array under a name, which is made only if there are any. */
    public void addAll(JsonObject parent, String name, Json list) {
        list.elements().forEach(element -> add(array(parent, name), element));
    }

    /** Puts an object into the list under a name, at the index that its event states or else at the end. */
    public void startBlock(JsonObject parent, String list, Json index, Json block) {
        JsonArray blocks = array(parent, list);
        replace(blocks, index.indexOr(blocks.size()), block);
    }

    /** The object that an event continues in the list under a name: the one at the stated index, or else the last. */
    public JsonObject block(JsonObject parent, String list, Json index) {
        JsonArray blocks = array(parent, list);
        return element(blocks, index.indexOr(blocks.lastIndex()));
    }

    /** Replaces the element at an index, unless the new one is no object. */
    public void replace(JsonArray array, int index, Json element) {
        if (element instanceof JsonObject) {
            Json old = array.at(index);
            array.replaceAt(index, element);
            changed(element.weight() - (old.isKept() ? old.weight() : 0));
        }
    }

    /** The answer as JSON text, cut at the cap; null if no event added anything, or after {@link #stop()}. */
    @Nullable
    BodyText toText(AnswerReader api) {
        if (root.isBlank()) {
            return null;
        }
        api.complete(root);
        ByteBuilder out = new ByteBuilder((int) Math.min(weight, 1024));
        root.writeTo(out);
        if (state != State.CUT && out.length() <= cap) {
            return new BodyText(out.array(), out.length(), false);
        }
        out.shrinkTo(cap);
        return BodyText.cutAt(out.array(), out.length());
    }

    private <T extends Json> T put(JsonObject object, String name, T value) {
        Json old = object.get(name);
        object.put(name, value);
        changed(value.weight() + (old.isKept() ? -old.weight() : name.length()));
        return value;
    }

    private void changed(long addedWeight) {
        weight += addedWeight;
        changes++;
    }
}
