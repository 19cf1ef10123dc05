package dev.dialtap.internal.settings;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where entries go, what they may hold while they wait, and how long they are kept.
 *
 * @param file the log file; null for standard output
 * @param outputDir the server's output folder
 */
public record LogSettings(
        @Nullable Path file,
        Path outputDir,
        Writing writing,
        Queue queue,
        RetentionSettings retention,
        Journal journal) {
    private static final String FILE = "analytics.logFile";
    private static final String JOURNAL_BYTES = "analytics.journalBytes";
    private static final int SMALLEST_JOURNAL = 1 << 16;
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /**
     * How lines are written.
     *
     * @param omittedBodiesEmpty whether left-out bodies are written as empty strings
     * @param syncInterval zero to leave flushing to the system
     */
    public record Writing(boolean omittedBodiesEmpty, Duration syncInterval) {}

    /**
     * The limits on entries that wait to be written.
     *
     * @param bodyBudgetBytes the share of the heap for waiting bodies; 0 for as much as the heap can spare
     */
    public record Queue(long bodyBudgetBytes, PendingLimit pending, Duration shutdownTimeout) {}

    /**
     * The name that identifies this log's journals in a shared folder: the log's path. It is empty if they are in the
     * log's own folder, whose path may change between starts.
     */
    public String nameInJournalFolder() {
        return journal.folder() == null ? "" : String.valueOf(file);
    }

    /** How many entries may wait for one destination, and how much heap they may take apart from their bodies. */
    public record PendingLimit(int entries, long bytes) {}

    /**
     * The journal's size and place.
     *
     * @param bytes 0 for no journal
     * @param folder null for the log's state folder
     */
    public record Journal(int bytes, @Nullable Path folder) {
        public Path folderOr(Path stateFolder) {
            return folder != null ? folder : stateFolder;
        }
    }

    static LogSettings read(SettingsReader reader, Path outputDir, long maxHeapBytes) {
        boolean omittedBodiesEmpty = reader.get("analytics.omittedBodies", "absent", LogSettings::omission)
                .equals("empty");
        return new LogSettings(
                file(reader, outputDir),
                outputDir,
                new Writing(omittedBodiesEmpty, reader.millis("analytics.syncIntervalMs", 1_000, 0)),
                new Queue(
                        budgetBytes(reader, maxHeapBytes),
                        new PendingLimit(
                                reader.count("analytics.maxPendingEntries", 50_000, Integer.MAX_VALUE),
                                maxHeapBytes / 8),
                        reader.millis("analytics.shutdownTimeoutMs", 20_000, 0)),
                RetentionSettings.read(reader),
                journal(reader, outputDir));
    }

    private static Journal journal(SettingsReader reader, Path outputDir) {
        long bytes = reader.whole(JOURNAL_BYTES, 32 << 20, 0, 1 << 30);
        if (bytes > 0 && bytes < SMALLEST_JOURNAL) {
            throw reader.refuse(
                    JOURNAL_BYTES, "Write a number of bytes, at least " + SMALLEST_JOURNAL + ", or 0 for no journal.");
        }
        String advice = "Write a folder's path with forward slashes and without ~, such as /var/lib/dialtap.";
        Path folder = reader.optional("analytics.journalDir", value -> path(value, outputDir, advice));
        return new Journal((int) bytes, folder);
    }

    private static @Nullable Path file(SettingsReader reader, Path outputDir) {
        Optional<SettingValue> value = reader.value(FILE);
        if (value.filter(given -> given.text().equals("-")).isPresent()) {
            reader.note(FILE, "-");
            return null;
        }
        Path file = value.map(given -> filePath(given, outputDir))
                .orElse(outputDir.resolve("log/aidial.log").normalize());
        reader.note(FILE, file);
        return file;
    }

    private static Path filePath(SettingValue value, Path outputDir) {
        String advice =
                "Write a file's path with forward slashes and without ~, such as log/aidial.log, or - for standard output.";
        if (value.text().endsWith("/")) {
            throw value.refuse(advice);
        }
        return path(value, outputDir, advice);
    }

    private static Path path(SettingValue value, Path outputDir, String advice) {
        String text = value.text();
        // Refuse control characters: a properties file turns the backslashes of a Windows path into them.
        if (text.startsWith("~") || !PrintableText.oneLine(text).equals(text)) {
            throw value.refuse(advice);
        }
        try {
            return outputDir.resolve(text).normalize();
        } catch (InvalidPathException e) {
            throw value.refuse(advice);
        }
    }

    private static long budgetBytes(SettingsReader reader, long maxHeapBytes) {
        BigDecimal percent =
                reader.get("analytics.maxPendingBodyHeapPercent", BigDecimal.valueOf(-1), LogSettings::percent);
        // The budget is rounded up, because 0 would mean no limit.
        return percent.signum() <= 0
                ? 0
                : percent.multiply(BigDecimal.valueOf(maxHeapBytes))
                        .divide(HUNDRED, 0, RoundingMode.UP)
                        .longValueExact();
    }

    private static BigDecimal percent(SettingValue value) {
        BigDecimal percent = value.decimal("10 or 2.5");
        if (percent.compareTo(HUNDRED) > 0) {
            throw value.refuse("Write a percent of the heap, at most 100, or 0 for no limit.");
        }
        return percent;
    }

    private static String omission(SettingValue value) {
        String choice = value.text().toLowerCase(Locale.ROOT);
        if (!choice.equals("absent") && !choice.equals("empty")) {
            throw value.refuse("Write absent or empty.");
        }
        return choice;
    }
}
