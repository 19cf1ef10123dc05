package dev.dialtap.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is wanted from a JSON value. An object or array is entered only where its shape names members or elements; any
 * other value is one leaf, treated by its {@link Role}. Immutable.
 */
final class Shape {
    enum Role {
        /** Passed over. */
        SKIPPED,
        /** Passed over, and expected to differ from one event to the next. */
        PADDING,
        /** Small, and always kept. */
        FACT,
        /** Kept while a stream is being assembled and there is room. */
        CONTENT,
        /** Content that arrives as pieces of one string. */
        FRAGMENT
    }

    static final Shape SKIPPED = leaf(Role.SKIPPED);
    static final Shape PADDING = leaf(Role.PADDING);
    static final Shape FACT = leaf(Role.FACT);
    static final Shape CONTENT = leaf(Role.CONTENT);
    static final Shape FRAGMENT = leaf(Role.FRAGMENT);

    /** A wanted member of an object. */
    static final class Member {
        final String name;
        final Shape shape;
        private final byte[] spelling;

        private Member(String name, Shape shape) {
            this.name = name;
            this.shape = shape;
            spelling = name.getBytes(UTF_8);
        }
    }

    private final Role role;
    private final Member[] members;
    private final @Nullable Shape others;
    private final @Nullable Shape elements;
    private final boolean hasFacts;

    private Shape(Role role, Member[] members, @Nullable Shape others, @Nullable Shape elements) {
        this.role = role;
        this.members = members;
        this.others = others;
        this.elements = elements;
        hasFacts = role == Role.FACT
                || (elements != null && elements.hasFacts)
                || Stream.of(members).anyMatch(member -> member.shape.hasFacts);
    }

    /** An object of which only these facts are wanted. */
    static Shape facts(String... names) {
        return SKIPPED.with(FACT, names);
    }

    /** This shape with more members, which replace any of the same name. */
    Shape with(Shape shape, String... names) {
        Member[] all = Stream.concat(
                        Stream.of(members).filter(member -> !List.of(names).contains(member.name)),
                        Stream.of(names).map(name -> new Member(name, shape)))
                .toArray(Member[]::new);
        return new Shape(role, all, others == null ? SKIPPED : others, elements);
    }

    /** This shape, with a shape for every member that it does not name. */
    Shape withOthers(Shape shape) {
        return new Shape(role, members, shape, elements);
    }

    Shape withElements(Shape shape) {
        return new Shape(role, members, others, shape);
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

    /** The member whose name is spelled by a part of an array. */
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

    Shape others() {
        return others == null ? SKIPPED : others;
    }

    Shape elements() {
        return elements == null ? SKIPPED : elements;
    }

    private static Shape leaf(Role role) {
        return new Shape(role, new Member[0], null, null);
    }
}
