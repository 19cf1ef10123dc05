package dev.dialtap.internal.protocol.json;

import static dev.dialtap.internal.protocol.body.MemberNames.MAX_NAME_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.json.JsonSelector.Role;
import org.jspecify.annotations.Nullable;

/**
 * Builds a bounded tree of the values that a {@link JsonSelector} selects. Metadata is kept even when there is no room
 * for content.
 */
public final class JsonTreeBuilder implements JsonScanner.Listener {
    /** Heap allowed for the tree's nodes, in bytes. */
    public static final int STRUCTURE_ROOM = 64 * 1024;

    private static final int MAX_FACT_BYTES = 2048;
    /** Heap allowed for metadata, in bytes. Beyond it, an array's further elements are skipped. */
    private static final int FACT_ROOM = 512 * 1024;

    /** The most members of a document that are kept as metadata through a wildcard. */
    private static final int MAX_UNNAMED_FACTS = 256;

    /** How much of a value is kept to tell whether it is blank. */
    private static final int BLANK_CHECK_BYTES = 8;

    private record Level(
            JsonSelector selector, Json container, @Nullable Level outer) {}

    private final JsonSelector rootSelector;
    private final TemplateSlots slots;
    private final ByteBuilder token = new ByteBuilder();
    private int room;
    private boolean keepsContent;

    private Json root = Json.MISSING;
    private @Nullable Level level;
    private String name = "";
    private JsonSelector selector;
    private int tokenLimit = MAX_NAME_BYTES;
    private boolean tokenCut;
    private long factWeight;
    private long contentWeight;
    private int unnamedFacts;
    private boolean cut;

    /** Selects metadata only. */
    public JsonTreeBuilder(JsonSelector selector) {
        this(selector, 0);
    }

    /** Selects content as well, up to a {@linkplain Json#weight() weight} of {@code room}. */
    public JsonTreeBuilder(JsonSelector selector, int room) {
        this(selector, room, TemplateSlots.IGNORED);
    }

    /** Also records in {@code slots} where the next event is likely to differ from this one. */
    public JsonTreeBuilder(JsonSelector selector, int room, TemplateSlots slots) {
        rootSelector = selector;
        this.selector = selector;
        this.room = room;
        this.slots = slots;
        keepsContent = room > 0;
    }

    /** What was selected so far. */
    public Json root() {
        return root;
    }

    /** Whether wanted content was left out for lack of room. */
    public boolean isCut() {
        return cut;
    }

    public long heldBytes() {
        return factWeight + contentWeight + token.array().length;
    }

    /** Gets ready for another document. */
    public void reset() {
        root = Json.MISSING;
        level = null;
        selector = rootSelector;
        factWeight = 0;
        contentWeight = 0;
        unnamedFacts = 0;
        cut = false;
        endToken();
    }

    /** Drops the content selected so far and from now on, keeping only whether each value was blank. */
    public void withholdContent() {
        keepsContent = false;
        room = Math.min(room, STRUCTURE_ROOM);
        root.withholdContent();
        contentWeight = Math.min(contentWeight, room / 2);
        if (tokenLimit > MAX_FACT_BYTES) {
            tokenLimit = BLANK_CHECK_BYTES;
            tokenCut |= token.length() > tokenLimit;
            token.shrinkTo(tokenLimit);
        }
    }

    @Override
    public boolean beginValue(byte[] bytes, int at) {
        byte first = bytes[at];
        if (level != null && level.container instanceof JsonArray) {
            selector = level.selector.elements();
            skipIf(selector.hasFacts() && factWeight >= FACT_ROOM);
        }
        skipIf(contentWeight >= room && !selector.hasFacts() && selector.isWanted());
        if ((first == '{' && selector.entersObjects()) || (first == '[' && selector.entersArrays())) {
            Json container = first == '{' ? new JsonObject() : new JsonArray();
            attach(container, selector.hasFacts());
            level = new Level(selector, container, level);
            return true;
        }
        tokenLimit = switch (selector.role()) {
            case SKIPPED, PADDING -> 0;
            case PRESENCE -> BLANK_CHECK_BYTES;
            case FACT -> MAX_FACT_BYTES;
            case CONTENT, FRAGMENT -> (int) Math.max(BLANK_CHECK_BYTES, keepsContent ? room - contentWeight : 0);
        };
        return false;
    }

    @Override
    public void leave(int at) {
        level = requireNonNull(level).outer;
    }

    @Override
    public void tokenPart(byte[] bytes, int from, int to) {
        int count = Math.min(to - from, tokenLimit - token.length());
        tokenCut |= count < to - from;
        token.add(bytes, from, from + count);
    }

    @Override
    public void endName(byte[] bytes, int from, int to) {
        if (token.length() == 0 && to - from <= MAX_NAME_BYTES) {
            selectMember(bytes, from + 1, to - 1);
            return;
        }
        tokenPart(bytes, from, to);
        if (tokenCut) {
            selector = JsonSelector.SKIPPED;
        } else {
            selectMember(token.array(), 1, token.length() - 1);
        }
        endToken();
    }

    @Override
    public void endLeaf(byte[] bytes, int from, int to) {
        Role role = selector.role();
        if (role == Role.PADDING || role == Role.FRAGMENT) {
            slots.note(role, bytes, from, to);
        }
        if (tokenLimit > 0) {
            tokenPart(bytes, from, to);
            boolean isFact = role == Role.FACT || role == Role.PRESENCE;
            attach(isFact ? fact() : content(), isFact);
        }
        endToken();
    }

    private Json fact() {
        return tokenCut ? Json.WITHHELD : JsonLeaf.parse(token, false, false);
    }

    private Json content() {
        cut |= tokenCut;
        Json leaf = JsonLeaf.parse(token, tokenCut, true);
        return keepsContent || leaf.isBlank() ? leaf : Json.WITHHELD;
    }

    private void selectMember(byte[] bytes, int from, int to) {
        JsonSelector object = requireNonNull(level).selector;
        JsonSelector.Member member = object.member(bytes, from, to);
        if (member == null && JsonSyntax.hasEscape(bytes, from, to)) {
            byte[] plain = JsonSyntax.decode(bytes, from, to).getBytes(UTF_8);
            member = object.member(plain, 0, plain.length);
        }
        selector = member == null ? object.others() : member.selector;
        if (member == null && selector.hasFacts()) {
            skipIf(unnamedFacts == MAX_UNNAMED_FACTS);
            unnamedFacts = Math.min(unnamedFacts + 1, MAX_UNNAMED_FACTS);
        }
        if (selector.isWanted()) {
            name = member == null ? JsonSyntax.decode(bytes, from, to) : member.name;
        }
    }

    private void skipIf(boolean outOfRoom) {
        if (outOfRoom) {
            selector = JsonSelector.SKIPPED;
            cut = true;
        }
    }

    private void attach(Json value, boolean isFact) {
        long weight = value.weight();
        if (level == null) {
            root = value;
        } else if (level.container instanceof JsonObject object) {
            object.put(name, value);
            weight += name.length();
        } else if (level.container instanceof JsonArray array) {
            array.add(value);
        }
        if (isFact) {
            factWeight += weight;
        } else {
            contentWeight += weight;
        }
    }

    private void endToken() {
        if (token.array().length > 2 * MAX_FACT_BYTES) {
            token.shrinkTo(0);
        }
        token.clear();
        tokenCut = false;
        tokenLimit = MAX_NAME_BYTES;
    }
}
