package dev.dialtap.cli.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.dialtap.internal.usage.Counts;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads typed values from a line. A {@code null} is an absent value, and one of another type is damage. */
final class Members {
    // An exponent such as 1e999999999 would make a sum take for ever.
    private static final int MAX_SCALE = 400;
    private static final long MAX_COUNT = 100 * Counts.MAX;

    private final JsonParser json;
    private String name = "";

    Members(JsonParser json) {
        this.json = json;
    }

    /** Moves to the value of the object's next member, and gives its name. Null after the last. */
    @Nullable
    String next() throws IOException {
        for (String found = json.nextFieldName(); found != null; found = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                name = found;
                return found;
            }
        }
        return null;
    }

    /** Enters an object, and gives what {@link #next} does. */
    @Nullable
    String first() throws IOException, DamagedLineException {
        require(json.isExpectedStartObjectToken(), "an object");
        return next();
    }

    /** Enters an array, and gives what {@link #nextElement} does. */
    boolean firstElement() throws IOException, DamagedLineException {
        require(json.isExpectedStartArrayToken(), "a list");
        return nextElement();
    }

    boolean nextElement() throws IOException {
        return json.nextToken() != JsonToken.END_ARRAY;
    }

    void skip() throws IOException {
        json.skipChildren();
    }

    String text() throws IOException, DamagedLineException {
        require(json.currentToken().isScalarValue(), "a text");
        return json.getText();
    }

    /** The text of an object's one wanted member; empty without it. */
    String textOf(String wanted) throws IOException, DamagedLineException {
        String text = "";
        for (String member = first(); member != null; member = next()) {
            text = member.equals(wanted) ? text() : text;
            skip();
        }
        return text;
    }

    long count() throws IOException, DamagedLineException {
        long count = json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getLongValue() : -1;
        require(count >= 0 && count <= MAX_COUNT, "a count");
        return count;
    }

    BigDecimal amount() throws IOException, DamagedLineException {
        require(json.currentToken().isNumeric(), "a number");
        BigDecimal amount = json.getDecimalValue();
        require(Math.abs((long) amount.scale()) <= MAX_SCALE, "an amount of money");
        return amount;
    }

    private void require(boolean holds, String type) throws DamagedLineException {
        if (!holds) {
            throw new DamagedLineException("its " + name + " is not " + type);
        }
    }
}
