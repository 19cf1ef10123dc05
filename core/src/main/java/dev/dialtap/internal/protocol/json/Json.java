package dev.dialtap.internal.protocol.json;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.body.ByteBuilder;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A selected part of a JSON document. An accessor for another type of value returns null or an empty result, and never
 * throws.
 */
public abstract class Json {
    /** The approximate heap size of a node and of its entry in its parent, in bytes. */
    static final int NODE_WEIGHT = 96;

    public static final Json MISSING = new Absent(true);

    /** Stands for a value that was present and not blank, but was not kept. */
    static final Json WITHHELD = new Absent(false);

    public Json get(String name) {
        return MISSING;
    }

    public Map<String, Json> members() {
        return Map.of();
    }

    public Collection<Json> elements() {
        return List.of();
    }

    /** A string's text, unless it is empty. */
    public @Nullable String text() {
        return null;
    }

    public @Nullable BigDecimal number() {
        return null;
    }

    public @Nullable Boolean flag() {
        return null;
    }

    public final @Nullable Long wholeNumber() {
        BigDecimal number = number();
        try {
            return number == null ? null : number.longValueExact();
        } catch (ArithmeticException fractionOrTooLarge) {
            return null;
        }
    }

    /** The value as an array index, or the fallback unless it is a whole number of 0 or more. It may be huge. */
    public final int indexOr(int fallback) {
        Long index = wholeNumber();
        return index == null || index < 0 ? fallback : (int) Math.min(index, Integer.MAX_VALUE);
    }

    /** The first of these members that is not blank. */
    public final Json first(String... names) {
        Json found = MISSING;
        for (int index = 0; index < names.length && found.isBlank(); index++) {
            found = get(names[index]);
        }
        return found;
    }

    /** A string's text, or the empty text for any other value. */
    public final String textOrEmpty() {
        return requireNonNullElse(text(), "");
    }

    public final boolean is(String text) {
        return text.equals(text());
    }

    public final boolean isTrue() {
        return Objects.equals(flag(), true);
    }

    /** The value as JSON text. */
    @Override
    public final String toString() {
        ByteBuilder json = new ByteBuilder();
        writeTo(json);
        return json.toString();
    }

    public final Json or(Json fallback) {
        return isBlank() ? fallback : this;
    }

    /** Whether the value was present and kept. A JSON {@code null} counts as present. */
    public final boolean isKept() {
        return !(this instanceof Absent);
    }

    /** Whether it is missing, {@code null}, {@code ""}, <code>{}</code> or {@code []}. */
    public abstract boolean isBlank();

    /** Whether this and {@code other} are leaves of the same type with the same bytes. */
    public boolean isSameLeaf(Json other) {
        return false;
    }

    /** The approximate heap size of the value, in bytes. */
    public long weight() {
        return NODE_WEIGHT;
    }

    /** Drops the content in this value and keeps the metadata. Returns the value that replaces this one. */
    Json withholdContent() {
        return this;
    }

    /** Writes valid JSON, unless the value was cut short. */
    abstract void writeTo(ByteBuilder out);

    private static final class Absent extends Json {
        private final boolean blank;

        Absent(boolean blank) {
            this.blank = blank;
        }

        @Override
        public boolean isBlank() {
            return blank;
        }

        @Override
        void writeTo(ByteBuilder out) {
            out.add(JsonSyntax.NULL);
        }
    }
}
