package dev.dialtap.internal.settings;

import org.jspecify.annotations.Nullable;

/**
 * When the log file is rolled, and what becomes of rolled files.
 *
 * @param keepFiles 0 for all; null if it is not set
 * @param keepBodyDays null for as long as the file
 * @param keepUsageDays null for no limit by age
 */
public record RetentionSettings(
        long rollBytes,
        boolean rollDaily,
        boolean gzip,
        @Nullable Integer keepFiles,
        @Nullable Integer keepBodyDays,
        @Nullable Integer keepUsageDays) {
    /** How many of the newest rolled files are left untouched when no retention setting limits the files. */
    public static final int NEWEST_FILES = 10;

    private static final String DAILY = "analytics.rollDaily";
    private static final int MAX_DAYS = 36_500;

    static RetentionSettings read(SettingsReader reader) {
        Integer bodyDays = reader.optional("analytics.keepBodyDays", days -> (int) days.whole(1, MAX_DAYS));
        Integer usageDays = reader.optional("analytics.keepUsageDays", days -> (int) days.whole(1, MAX_DAYS));
        RetentionSettings settings = new RetentionSettings(
                reader.whole("analytics.rollBytes", 1L << 30, 1, 1L << 50),
                reader.flag(DAILY, true),
                reader.flag("analytics.gzipRolledFiles", false),
                reader.optional("analytics.keepFiles", files -> (int) files.whole(0, Integer.MAX_VALUE)),
                bodyDays,
                usageDays);
        if (settings.goesByAge() && !settings.rollDaily()) {
            throw reader.refuse(
                    DAILY,
                    "analytics.keepBodyDays and analytics.keepUsageDays need a file for each day: set it to true.");
        }
        return settings;
    }

    public boolean goesByAge() {
        return keepBodyDays != null || keepUsageDays != null;
    }

    /** Whether files beyond the {@link #NEWEST_FILES} are compressed: true unless file retention is configured. */
    public boolean compressesOlderFiles() {
        return keepFiles == null && keepUsageDays == null;
    }

    /**
     * Whether files beyond the {@link #NEWEST_FILES} also lose their bodies. True unless a setting says how long files
     * or bodies are kept.
     */
    public boolean stripsOlderFiles() {
        return compressesOlderFiles() && keepBodyDays == null;
    }
}
