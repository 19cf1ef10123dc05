package dev.dialtap.cli;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.report.Budget;
import dev.dialtap.cli.report.BudgetReport;
import dev.dialtap.cli.report.Ledger;
import dev.dialtap.cli.report.Period;
import dev.dialtap.cli.report.Selection;
import dev.dialtap.cli.report.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "budget", description = "Checks a month's spend against budgets, and projects it to the month's end.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BudgetCommand extends ToolCommand {

    @Option(
            names = "--budgets",
            required = true,
            paramLabel = "FILE",
            description =
                    "A CSV file with the header key,value,budget and rows such as project,atlas,500 or tag:team,search,120.")
    private Path budgets;

    @Option(names = "--month", paramLabel = "MONTH", description = "As in 2026-12. The default is this month.")
    private @Nullable String month;

    @Option(names = "--format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}. The default is table.")
    private Format format = Format.TABLE;

    @Mixin
    private LogOptions options;

    @Override
    int run(Streams streams) throws IOException {

        Instant now = streams.clock().instant();
        ZoneId zone = options.zone();
        Period period = Period.ofMonth(
                requireNonNullElse(month, YearMonth.from(now.atZone(zone)).toString()), zone);
        BudgetReport report = new BudgetReport(Budget.read(budgets, zone), period, now);
        Ledger ledger = new Ledger(new Selection(period, options.currency(), List.of()), null, report::add);
        LogReading log = LogReading.read(options.files(streams), streams, false, ledger::addAll);

        Summary summary = ledger.close();
        List<String> warnings = log.warnings(period);
        warnings.addAll(summary.warnings());
        warnings.addAll(report.warnings());
        streams.print(report.document(summary, warnings, log.damagedLines()), format);
        return switch (report.worst()) {
            case OVER -> Main.OVER_BUDGET;
            case PROJECTED_OVER -> Main.PROJECTED_OVER_BUDGET;
            case UNSURE, NO_CALLS, WITHIN -> log.exitCode();
        };
    }
}
