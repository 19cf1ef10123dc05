package dev.dialtap.internal.protocol.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects parts of a JSON value. An object or array is entered only if the selector names members or elements of it.
 * Any other value is read as one leaf, as its {@link Role} says. Immutable.
 */
public final class JsonSelector {
    enum Role {
        SKIPPED,
        /** Skipped, and expected to differ from one event to the next. */
        PADDING,
        /** May be of any size. Only whether it is blank is kept. */
        PRESENCE,
        /** Metadata, which is small and always kept. */
        FACT,
        /** Kept while a stream is being assembled and there is room. */
        CONTENT,
        /** Content that arrives as pieces of one string. */
        FRAGMENT
    }

    public static final JsonSelector SKIPPED = leaf(Role.SKIPPED);
    public static final JsonSelector PADDING = leaf(Role.PADDING);
    public static final JsonSelector PRESENCE = leaf(Role.PRESENCE);
    public static final JsonSelector FACT = leaf(Role.FACT);
    public static final JsonSelector CONTENT = leaf(Role.CONTENT);
    public static final JsonSelector FRAGMENT = leaf(Role.FRAGMENT);

    /** A wanted member of an object. */
    static final class Member {
        final String name;
        final JsonSelector selector;
        private final byte[] spelling;

        private Member(String name, JsonSelector selector) {
            this.name = name;
            this.selector = selector;
            spelling = name.getBytes(UTF_8);
        }
    }

    private final Role role;
    private final Member[] members;
    private final @Nullable JsonSelector others;
    private final @Nullable JsonSelector elements;
    private final boolean hasFacts;

    private JsonSelector(Role role, Member[] members, @Nullable JsonSelector others, @Nullable JsonSelector elements) {
        this.role = role;
        this.members = members;
        this.others = others;
        this.elements = elements;
        hasFacts = role == Role.FACT
                || role == Role.PRESENCE
                || (others != null && others.hasFacts)
                || (elements != null && elements.hasFacts)
                || Stream.of(members).anyMatch(member -> member.selector.hasFacts);
    }

    /** A selector that keeps only these small members of an object, as {@link #FACT}s. */
    public static JsonSelector facts(String... paths) {
        return SKIPPED.with(FACT, paths);
    }

    /** A copy that uses {@code selector} at each of these {@linkplain JsonPath paths}, replacing any selector there. */
    public JsonSelector with(JsonSelector selector, String... paths) {
        return with(selector, JsonPath.parse(paths));
    }

    public JsonSelector with(JsonSelector selector, List<JsonPath> paths) {
        JsonSelector result = this;
        for (JsonPath path : paths) {
            result = result.withAt(path.steps(), selector);
        }
        return result;
    }

    /** A copy that uses {@code selector} for every member that is not selected by name. */
    public JsonSelector withOthers(JsonSelector selector) {
        return new JsonSelector(role, members, selector, elements);
    }

    public JsonSelector withElements(JsonSelector selector) {
        return new JsonSelector(role, members, others, selector);
    }

    /** A copy of this leaf selector that also enters every object and array, down to this depth. */
    public JsonSelector toDepth(int depth) {
        JsonSelector inner = depth == 1 ? this : toDepth(depth - 1);
        return withOthers(inner).withElements(inner);
    }

    /** The union of both selectors, for a body that may be in either of two formats. */
    public JsonSelector and(JsonSelector other) {
        if (this == SKIPPED) {
            // Avoid copying: deep selectors share their parts, so a copy would take exponential time.
            return other;
        }
        // A fact outranks content, because content may be withheld.
        Role wider = role.compareTo(other.role) >= 0 ? role : other.role;
        JsonSelector merged = new JsonSelector(
                role == Role.FACT || other.role == Role.FACT ? Role.FACT : wider,
                members,
                both(others, other.others),
                both(elements, other.elements));
        for (Member theirs : other.members) {
            merged = merged.withMember(theirs.name, named(theirs.name).and(theirs.selector));
        }
        return merged;
    }

    Role role() {
        return role;
    }

    boolean hasFacts() {
        return hasFacts;
    }

    boolean entersObjects() {
        return others != null;
    }

    boolean entersArrays() {
        return elements != null;
    }

    boolean isWanted() {
        return (role != Role.SKIPPED && role != Role.PADDING) || entersObjects() || entersArrays();
    }

    /** The member whose name equals these bytes, or null. */
    @Nullable
    Member member(byte[] bytes, int from, int to) {
        for (Member member : members) {
            byte[] spelling = member.spelling;
            if (spelling.length == to - from
                    && spelling[0] == bytes[from]
                    && Arrays.equals(spelling, 0, spelling.length, bytes, from, to)) {
                return member;
            }
        }
        return null;
    }

    JsonSelector others() {
        return others == null ? SKIPPED : others;
    }

    JsonSelector elements() {
        return elements == null ? SKIPPED : elements;
    }

    private JsonSelector withAt(List<String> steps, JsonSelector selector) {
        if (steps.isEmpty()) {
            return selector;
        }
        String step = steps.get(0);
        List<String> rest = steps.subList(1, steps.size());
        return switch (step) {
            case JsonPath.ELEMENTS -> withElements(elements().withAt(rest, selector));
            case JsonPath.OTHERS -> withOthers(others().withAt(rest, selector));
            default -> withMember(step, named(step).withAt(rest, selector));
        };
    }

    private JsonSelector named(String name) {
        return Stream.of(members)
                .filter(member -> member.name.equals(name))
                .map(member -> member.selector)
                .findAny()
                .orElse(SKIPPED);
    }

    private JsonSelector withMember(String name, JsonSelector selector) {
        Member[] all = Stream.concat(
                        Stream.of(members).filter(member -> !member.name.equals(name)),
                        Stream.of(new Member(name, selector)))
                .toArray(Member[]::new);
        return new JsonSelector(role, all, others(), elements);
    }

    private static @Nullable JsonSelector both(@Nullable JsonSelector one, @Nullable JsonSelector other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return one.and(other);
    }

    private static JsonSelector leaf(Role role) {
        return new JsonSelector(role, new Member[0], null, null);
    }
}
