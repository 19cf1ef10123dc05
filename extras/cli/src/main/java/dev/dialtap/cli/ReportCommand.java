package dev.dialtap.cli;

import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.Comparison;
import dev.dialtap.cli.report.Condition;
import dev.dialtap.cli.report.FocusReport;
import dev.dialtap.cli.report.Key;
import dev.dialtap.cli.report.Layout;
import dev.dialtap.cli.report.Ledger;
import dev.dialtap.cli.report.Period;
import dev.dialtap.cli.report.Report;
import dev.dialtap.cli.report.Selection;
import dev.dialtap.cli.report.SpendReport;
import dev.dialtap.cli.report.Summary;
import dev.dialtap.cli.reprice.Repricer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "report", description = "Adds up calls, tokens and cost.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
class ReportCommand extends ToolCommand {
    private static final int MAX_TOP = 1_000;

    enum Output {
        TABLE,
        CSV,
        JSON,
        FOCUS,
        HTML;

        Format format() {
            return this == FOCUS ? Format.CSV : Format.valueOf(name());
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = "--by",
            split = ",",
            paramLabel = "KEY",
            description = "What to group by: " + Key.NAMES + ". The default is project.")
    private List<String> by = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}. The default is table.")
    private Output output = Output.TABLE;

    @Option(
            names = "--where",
            paramLabel = "KEY=VALUE",
            description =
                    "Counts only these calls, for any key of --by. Repeat it to allow several values of a key, or to require several keys.")
    private List<String> where = new ArrayList<>();

    @Option(
            names = "--top",
            paramLabel = "N",
            description = "Also lists the N dearest calls and sessions, with their trace ids.")
    private int top;

    @Option(names = "--compare", description = "Adds each row's cost in the period before, and the change.")
    private boolean compare;

    @Option(names = "--month", paramLabel = "MONTH", description = "The period, as in 2026-12.")
    private @Nullable String month;

    @Option(names = "--from", paramLabel = "WHEN", description = "The first month or day, or a time.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "WHEN", description = "The last month or day, included, or a time, excluded.")
    private @Nullable String to;

    @Option(names = "--account", paramLabel = "NAME", description = "The billing account of the focus format.")
    private String account = "dialtap";

    @Mixin
    private LogOptions options;

    @Override
    int run(Streams streams) throws IOException {
        return report(null, streams);
    }

    /** Prints the report and returns the exit code. A null {@code repricer} keeps the logged prices. */
    final int report(@Nullable Repricer repricer, Streams streams) throws IOException {
        Function<Entry, Call> pricing = repricer == null ? null : repricer::reprice;
        Layout layout = layout(repricer != null);
        Period period = period();
        Selection selection = new Selection(period, options.currency(), Condition.parse(where, options.zone()));
        Comparison comparison = compare ? new Comparison(layout, selection, pricing) : null;
        Report report = emptyReport(layout, comparison);
        Ledger ledger = new Ledger(selection, pricing, report::add);
        boolean needsItems = repricer != null || output == Output.FOCUS || output == Output.HTML;
        LogReading log = LogReading.read(options.files(streams), streams, needsItems, entries -> {
            ledger.addAll(entries);
            if (comparison != null) {
                comparison.addAll(entries);
            }
        });

        Summary summary = ledger.close();
        List<String> warnings = log.warnings(period);
        warnings.addAll(summary.warnings());
        if (comparison != null) {
            List<String> before = log.warnings(selection.previous().period());
            before.removeAll(warnings);
            before.addAll(comparison.close(summary).warnings());
            before.forEach(warning -> warnings.add("In the period before: " + warning));
            if (period.contains(log.now())) {
                warnings.add("The period is not over yet, but is compared with the whole period before.");
            }
        }
        if (repricer != null) {
            warnings.addAll(repricer.caveats());
        }
        streams.print(report.document(summary, warnings, log.damagedLines()), output.format());
        return log.exitCode();
    }

    private Report emptyReport(Layout layout, @Nullable Comparison comparison) {
        if (top > 0 && output.format() == Format.CSV) {
            throw new IllegalArgumentException(
                    "--top adds tables, and a CSV file holds only one. Use another format, or --by trace or --by session,trace.");
        }
        if (compare && output == Output.FOCUS) {
            throw new IllegalArgumentException("FOCUS has no columns for --compare. Use another format.");
        }
        return output == Output.FOCUS
                ? new FocusReport(layout, account)
                : new SpendReport(layout, output.format(), comparison);
    }

    private Layout layout(boolean repriced) {
        if (top < 0 || top > MAX_TOP) {
            throw new IllegalArgumentException("--top takes a number from 0 to " + MAX_TOP + ".");
        }
        Map<String, Key> keys = new LinkedHashMap<>();
        for (String word : by.isEmpty() ? List.of("project") : by) {
            Key key = Key.parse(word, options.zone());
            keys.putIfAbsent(key.name(), key);
        }
        return new Layout(List.copyOf(keys.values()), options.zone(), repriced, top);
    }

    private Period period() {
        if (month == null) {
            return Period.parse(from, to, options.zone());
        }
        if (from != null || to != null) {
            throw new IllegalArgumentException("--month takes no --from or --to beside it.");
        }
        return Period.ofMonth(month, options.zone());
    }
}
