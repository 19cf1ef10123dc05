package dev.dialtap.cli;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.reconcile.Reconciliation;
import dev.dialtap.cli.reconcile.Result;
import dev.dialtap.cli.reconcile.vendor.ModelTable;
import dev.dialtap.cli.reconcile.vendor.VendorFiles;
import dev.dialtap.cli.report.Key;
import dev.dialtap.cli.report.Period;
import dev.dialtap.cli.report.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reconcile",
        description = "Compares the log with a vendor's usage and cost files, and explains each gap.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReconcileCommand extends ToolCommand {

    @Option(
            names = "--vendor-file",
            required = true,
            paramLabel = "FILE",
            description =
                    "A CSV or JSON download from OpenAI, Anthropic or OpenRouter, or a cloud's FOCUS export. Repeat it for usage and costs, or for pages.")
    private List<Path> vendorFiles;

    @Option(
            names = "--models",
            paramLabel = "FILE",
            description =
                    "For FOCUS, a CSV file with the columns name, model and kind: which of the cloud's names is which model.")
    private @Nullable Path models;

    @Option(
            names = "--month",
            paramLabel = "MONTH",
            description = "Takes only this month of the files, in UTC, as in 2026-12.")
    private @Nullable String month;

    @Option(names = "--spread", description = "Also divides the vendor's total among the projects, in whole cents.")
    private boolean spread;

    @Option(
            names = "--by",
            paramLabel = "KEY",
            description = "What --spread divides by in place of project, as in tag:cost_centre.")
    private @Nullable String by;

    @Option(names = "--format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}. The default is table.")
    private Format format = Format.TABLE;

    @Parameters(paramLabel = "LOG", description = "Log files and folders. None, or -, is standard input.")
    private List<Path> logs = new ArrayList<>();

    @Override
    int run(Streams streams) throws IOException {

        if (by != null && !spread) {
            throw new IllegalArgumentException("--by says what --spread divides by. Add --spread.");
        }
        Key owner = Key.parse(requireNonNullElse(by, "project"), ZoneOffset.UTC);
        LogFiles logFiles = LogFiles.orStandardInput(logs, streams.inIsTerminal());
        Period asked = month == null ? new Period(null, null, ZoneOffset.UTC) : Period.ofMonth(month, ZoneOffset.UTC);
        VendorFiles files =
                VendorFiles.read(vendorFiles, models == null ? ModelTable.EMPTY : ModelTable.read(models), asked);
        Span covered = files.span();
        if (spread && files.currency().isEmpty()) {
            throw new IllegalArgumentException("--spread needs the vendor's costs, and these files have only usage.");
        }

        Reconciliation reconciliation = new Reconciliation(files, owner);
        LogReading log = LogReading.read(logFiles, streams, true, reconciliation::addAll);
        Result result = reconciliation.close(asked.closedBy(covered), log.now());

        List<String> warnings = log.warnings(new Period(covered.from(), covered.until(), ZoneOffset.UTC));
        warnings.addAll(result.warnings());
        streams.print(result.document(format, spread, warnings), format);
        if (!result.agrees()) {
            return Main.DIFFERS;
        }
        return result.isComplete() ? log.exitCode() : Main.DAMAGED;
    }
}
