package dev.dialtap.internal.billing;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A deployment's rate for one quantity: a number, or one of DIAL's decision trees. */
public sealed interface RateRule {
    /** The price of one unit. */
    record Fixed(BigDecimal rate) implements RateRule {}

    /**
     * A test of the call, and the rule for each outcome. A missing branch sets no rate. A cache rate then defaults to
     * the prompt rate.
     *
     * @param field null for a JSONPath that DialTap does not read
     */
    record Choice(
            @Nullable RateField field,
            Operator operator,
            String value,
            @Nullable RateRule ifTrue,
            @Nullable RateRule ifFalse)
            implements RateRule {}

    /** How a field is compared with a value. */
    enum Operator {
        EQ("=="),
        NE("!="),
        LT("<"),
        LE("<="),
        GT(">"),
        GE(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        public static Optional<Operator> of(String text) {
            return Stream.of(values())
                    .filter(operator ->
                            operator.symbol.equals(text) || operator.name().equalsIgnoreCase(text))
                    .findFirst();
        }
    }
}
