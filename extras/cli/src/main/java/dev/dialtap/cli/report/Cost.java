package dev.dialtap.cli.report;

import dev.dialtap.cli.format.Cell;
import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Panel;
import dev.dialtap.cli.read.Entry;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** An amount, and the number of calls whose price is missing from it or unsure. */
public record Cost(BigDecimal amount, long unpricedCalls) {
    static final Cost ZERO = new Cost(BigDecimal.ZERO, 0);

    static Cost of(Entry entry) {
        return new Cost(entry.cost(), entry.isUnpriced() ? 1 : 0);
    }

    Cost plus(Cost other) {
        return new Cost(amount.add(other.amount), unpricedCalls + other.unpricedCalls);
    }

    /** Whether the amount is 0 only because no price is known. */
    boolean isUnknown() {
        return unpricedCalls > 0 && amount.signum() == 0;
    }

    /** Null if the amount is unknown. */
    @Nullable
    BigDecimal known() {
        return isUnknown() ? null : amount;
    }

    Panel.Figure figure(String label, String remark) {
        return new Panel.Figure(label, Column.Kind.MONEY, forPeople(), remark);
    }

    /** The amount for the page, where an unknown cost must not read as free. */
    Cell forPeople() {
        return isUnknown() ? Cell.of("unpriced") : Cell.of(amount);
    }
}
