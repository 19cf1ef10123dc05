package dev.dialtap.cli;

import dev.dialtap.cli.read.LogFiles;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of every command that adds up a log. A value that cannot be used throws {@link IllegalArgumentException}. */
final class LogOptions {
    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The time zone of the period and of days, as in Europe/Berlin. The default is UTC.")
    private String zone = "UTC";

    @Option(names = "--currency", paramLabel = "CODE", description = "Leaves out the entries in any other currency.")
    private @Nullable String currency;

    @Parameters(paramLabel = "FILE", description = "Log files and folders. None, or -, is standard input.")
    private List<Path> files = new ArrayList<>();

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
        return LogFiles.orStandardInput(files, streams.inIsTerminal());
    }

    ZoneId zone() {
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
