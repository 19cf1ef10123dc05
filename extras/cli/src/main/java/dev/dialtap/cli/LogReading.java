package dev.dialtap.cli;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.read.LogScanner;
import dev.dialtap.cli.report.Coverage;
import dev.dialtap.cli.report.Period;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One pass over a log's files, and what was missing from them. */
record LogReading(LogFiles files, Coverage coverage, long damagedLines, Instant now) {
    /**
     * Reads the log, and reports each damaged line on standard error. The sink is called from several threads at once.
     */
    static LogReading read(LogFiles files, Streams streams, boolean withItems, Consumer<List<Entry>> sink)
            throws IOException {
        Coverage coverage = new Coverage();
        LogScanner scanner = new LogScanner(streams.in(), withItems, streams.progress());
        long damagedLines = scanner.scanAll(files, streams::note, (file, entries) -> {
            coverage.add(file, entries);
            sink.accept(entries);
        });
        return new LogReading(files, coverage, damagedLines, streams.clock().instant());
    }

    int exitCode() {
        return damagedLines > 0 ? Main.DAMAGED : Main.DONE;
    }

    /** The reasons why the totals of that period may be too low. The list is mutable. */
    List<String> warnings(Period period) {
        List<String> warnings = new ArrayList<>();
        coverage.warning(period, now).ifPresent(warnings::add);
        warnings.addAll(files.deletedSince(period.from()));
        warnings.addAll(files.forgotten());
        if (damagedLines > 0) {
            warnings.add("Damaged lines: " + damagedLines + ". The total may be short.");
        }
        return warnings;
    }
}
