package dev.dialtap.cli.report;

import static java.util.Objects.requireNonNull;
import static org.apache.commons.lang3.ObjectUtils.max;
import static org.apache.commons.lang3.ObjectUtils.min;

import dev.dialtap.cli.format.Cell;
import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Document;
import dev.dialtap.cli.format.Table;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each budget has spent in a month, and what it will have spent at the same pace. */
public final class BudgetReport implements Report {
    // Projecting from less than a day would turn the month's first few calls into an alarm.
    private static final Duration MIN_ELAPSED = Duration.ofDays(1);

    private final List<Budget> budgets;
    private final Map<String, Key> keys = new HashMap<>();
    private final Map<List<String>, Totals> spent = new HashMap<>();
    private final Duration month;
    private final Duration elapsed;

    /** From best to worst. */
    public enum Status {
        WITHIN,
        /** No call matches, so the value may be misspelt. */
        NO_CALLS,
        /** Within the budget as far as the prices are known. */
        UNSURE,
        PROJECTED_OVER,
        OVER
    }

    private record Line(Budget budget, Totals totals, BigDecimal projected) {
        BigDecimal spent() {
            return totals.logged().amount();
        }

        Status status() {
            if (projected.compareTo(budget.amount()) > 0) {
                return spent().compareTo(budget.amount()) > 0 ? Status.OVER : Status.PROJECTED_OVER;
            }
            if (totals.calls() == 0) {
                return Status.NO_CALLS;
            }
            return totals.logged().unpricedCalls() > 0 ? Status.UNSURE : Status.WITHIN;
        }

        /** Null if the budget needs no attention. */
        @Nullable
        String warning() {
            return switch (status()) {
                case OVER -> "Over budget: " + budget.name() + " has spent " + ofBudget(spent());
                case PROJECTED_OVER ->
                    "Projected over budget: " + budget.name() + " is on course for " + ofBudget(projected);
                case NO_CALLS -> "No call of the month has " + budget.name() + ". Check its spelling and letter case.";
                case UNSURE, WITHIN -> null;
            };
        }

        private String ofBudget(BigDecimal amount) {
            return Cell.of(amount).text() + " of " + Cell.of(budget.amount()).text() + ".";
        }
    }

    public BudgetReport(List<Budget> budgets, Period period, Instant now) {
        this.budgets = budgets;
        for (Budget budget : budgets) {
            keys.put(budget.key().name(), budget.key());
            spent.put(List.of(budget.key().name(), budget.value()), Totals.ZERO);
        }
        month = Duration.between(requireNonNull(period.from()), period.until());
        elapsed = min(month, max(MIN_ELAPSED, Duration.between(period.from(), now)));
    }

    @Override
    public void add(Call call) {
        keys.forEach((name, key) -> spent.computeIfPresent(
                List.of(name, key.value().apply(call.logged()).strip()),
                (budget, totals) -> totals.plus(Totals.of(call))));
    }

    public Status worst() {
        return lines().get(0).status();
    }

    /** One sentence for each budget that needs attention. */
    public List<String> warnings() {
        return lines().stream()
                .flatMap(line -> Stream.ofNullable(line.warning()))
                .toList();
    }

    @Override
    public Document document(Summary summary, List<String> warnings, long damagedLines) {
        if (summary.currency() != null) {
            budgets.forEach(budget -> budget.requireCurrency(requireNonNull(summary.currency())));
        }
        Table<Line> table = new Table<>(
                "rows",
                "Spend against each budget",
                List.of(
                        Column.name("key", line -> line.budget().key().name()),
                        Column.name("value", line -> line.budget().value()),
                        Column.money("spent", Line::spent),
                        Column.money("projected", Line::projected),
                        Column.money("budget", line -> line.budget().amount()),
                        Column.number("calls", line -> line.totals().calls()),
                        Column.number(
                                "unpriced_calls", line -> line.totals().logged().unpricedCalls()),
                        Column.text("status", line -> line.status().name().toLowerCase(Locale.ROOT))),
                lines(),
                null);
        return new Document(
                "LLM budgets", summary.inWords(), warnings, summary.facts(damagedLines), List.of(), List.of(table));
    }

    /** The worst first, and otherwise in the file's order. */
    private List<Line> lines() {
        return budgets.stream()
                .map(this::lineOf)
                .sorted(Comparator.comparing(Line::status).reversed())
                .toList();
    }

    private Line lineOf(Budget budget) {
        Totals totals = requireNonNull(spent.get(List.of(budget.key().name(), budget.value())));
        BigDecimal amount = totals.logged().amount();
        BigDecimal projected = amount.multiply(BigDecimal.valueOf(month.toSeconds()))
                .divide(
                        BigDecimal.valueOf(elapsed.toSeconds()),
                        Math.max(2, amount.stripTrailingZeros().scale()),
                        RoundingMode.HALF_UP);
        return new Line(budget, totals, projected);
    }
}
