package dev.dialtap.cli;

import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.format.Layout;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.report.Key;
import dev.dialtap.cli.report.Period;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code report} and {@code reprice} are both told. A value that cannot be used throws {@link IllegalArgumentException}. */
final class ReportOptions {
    @Option(
            names = "--by",
            split = ",",
            paramLabel = "KEY",
            description = "What to group by: " + Key.NAMES + ". The default is project.")
    private List<String> by = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}. The default is table.")
    private Format format = Format.TABLE;

    @Option(names = "--month", paramLabel = "MONTH", description = "The period, as in 2026-12.")
    private @Nullable String month;

    @Option(names = "--from", paramLabel = "WHEN", description = "The first month or day, or a time.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "WHEN", description = "The last month or day, included, or a time, excluded.")
    private @Nullable String to;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The time zone of the period and of days, as in Europe/Berlin. The default is UTC.")
    private String zone = "UTC";

    @Option(names = "--currency", paramLabel = "CODE", description = "Leaves out the entries in any other currency.")
    private @Nullable String currency;

    @Option(names = "--account", paramLabel = "NAME", description = "The billing account of the focus format.")
    private String account = "dialtap";

    @Parameters(paramLabel = "FILE", description = "Log files and folders. None, or -, is standard input.")
    private List<Path> files = new ArrayList<>();

    Format format() {
        return format;
    }

    Layout layout(boolean repriced) {
        Map<String, Key> keys = new LinkedHashMap<>();
        for (String word : by.isEmpty() ? List.of("project") : by) {
            Key key = Key.parse(word, zone());
            keys.putIfAbsent(key.name(), key);
        }
        return new Layout(List.copyOf(keys.values()), zone(), repriced, account);
    }

    Period period() {
        if (month == null) {
            return Period.parse(from, to, zone());
        }
        if (from != null || to != null || !month.strip().matches("\\d{4}-\\d\\d")) {
            throw new IllegalArgumentException(
                    "--month takes a month such as 2026-12, and no --from or --to beside it.");
        }
        return Period.parse(month, month, zone());
    }

    @Nullable
    String currency() {
        try {
            return currency == null
                    ? null
                    : Currency.getInstance(currency.strip().toUpperCase(Locale.ROOT))
                            .getCurrencyCode();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--currency takes an ISO 4217 code, such as USD or EUR.", e);
        }
    }

    LogFiles files(Streams streams) {
        if (files.isEmpty() && streams.inIsTerminal()) {
            throw new IllegalArgumentException("Name the log's files or folder, or pipe it in.");
        }
        return new LogFiles(files.isEmpty() ? List.of(LogFiles.STANDARD_INPUT) : files);
    }

    private ZoneId zone() {
        String typed = zone.strip();
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(typed::equalsIgnoreCase)
                    .findFirst()
                    .orElse(typed));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "'" + zone + "' is no time zone. Write one such as UTC, Europe/Berlin or +05:30.", e);
        }
    }
}
