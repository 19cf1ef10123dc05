package dev.dialtap.cli.report;

import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Table;
import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Tokens;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;

/** The most expensive calls, by their own cost. */
final class DearestCalls {
    private final Layout layout;
    private final NavigableSet<Entry> dearest = new TreeSet<>(Comparator.comparing(Entry::cost)
            .reversed()
            .thenComparing(Entry::time)
            .thenComparing(entry -> entry.id().toString()));

    DearestCalls(Layout layout) {
        this.layout = layout;
    }

    void add(Entry entry) {
        if (entry.cost().signum() > 0 && dearest.add(entry) && dearest.size() > layout.top()) {
            dearest.pollLast();
        }
    }

    Table<Entry> table() {
        return new Table<>(
                "dearest_calls",
                "Dearest calls",
                List.of(
                        Column.name("project", entry -> entry.owner().project()),
                        Column.name("model", Entry::modelOrDeployment),
                        Column.money("cost", Entry::cost),
                        tokens("prompt_tokens", Tokens::prompt),
                        tokens("completion_tokens", Tokens::completion),
                        Column.text(
                                "time",
                                entry -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(entry.time()
                                        .truncatedTo(ChronoUnit.SECONDS)
                                        .atZone(layout.zone()))),
                        Column.text("trace_id", entry -> entry.origin().traceId()),
                        Column.text("unpriced", Entry::unpricedReason)),
                List.copyOf(dearest),
                null);
    }

    private static Column<Entry> tokens(String name, Function<Tokens, Long> count) {
        return Column.number(name, entry -> entry.spend().tokens() == null ? null : count.apply(entry.tokens()));
    }
}
