package dev.dialtap.internal.settings;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When the log file is rolled, and what becomes of rolled files.
 *
 * @param keepFiles 0 for all
 * @param keepBodyDays null for as long as the file
 * @param keepUsageDays null for no limit by age
 */
public record RetentionSettings(
        long rollBytes,
        boolean rollDaily,
        boolean gzip,
        int keepFiles,
        @Nullable Integer keepBodyDays,
        @Nullable Integer keepUsageDays) {
    private static final String DAILY = "analytics.rollDaily";
    private static final int MAX_DAYS = 36_500;

    static RetentionSettings read(SettingsReader reader) {
        Integer bodyDays = days(reader, "analytics.keepBodyDays");
        Integer usageDays = days(reader, "analytics.keepUsageDays");
        RetentionSettings settings = new RetentionSettings(
                reader.whole("analytics.rollBytes", 1L << 30, 1, 1L << 50),
                reader.flag(DAILY, true),
                reader.flag("analytics.gzipRolledFiles", false),
                // Whoever asks for a year of usage must not lose it to the default count.
                (int) reader.whole("analytics.keepFiles", usageDays == null ? 10 : 0, 0, Integer.MAX_VALUE),
                bodyDays,
                usageDays);
        if (settings.goesByAge() && !settings.rollDaily()) {
            throw reader.value(DAILY)
                    .orElseThrow()
                    .refuse(
                            "analytics.keepBodyDays and analytics.keepUsageDays need a file for each day: set it to true.");
        }
        return settings;
    }

    public boolean goesByAge() {
        return keepBodyDays != null || keepUsageDays != null;
    }

    private static @Nullable Integer days(SettingsReader reader, String key) {
        Optional<Integer> days = reader.value(key).map(value -> (int) value.whole(1, MAX_DAYS));
        reader.noteIfSet(key, days);
        return days.orElse(null);
    }
}
