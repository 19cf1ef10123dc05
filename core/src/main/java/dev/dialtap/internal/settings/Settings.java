package dev.dialtap.internal.settings;

import dev.dialtap.internal.billing.PriceSettings;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All settings of one web module.
 *
 * @param effective every key with the value in force, as text and without secrets
 */
public record Settings(
        LogSettings log,
        CaptureSettings capture,
        TracingSettings tracing,
        PriceSettings pricing,
        UsageSettings usage,
        Map<String, String> effective) {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");

    /**
     * Reads and checks the settings, and logs any warnings and one line with the values in force.
     *
     * @param outputDir what a relative log file or price catalogue is relative to
     * @param jobNamespace the default of {@code backgroundJob.namespace}
     * @param site the defaults of {@code analytics.application} and {@code analytics.server}
     * @throws SettingsException if a value cannot be used
     */
    public static Settings read(
            SettingSource source,
            Path outputDir,
            long maxHeapBytes,
            @Nullable String jobNamespace,
            @Nullable Site site) {
        SettingsReader reader = new SettingsReader(source);
        Settings settings = read(reader, outputDir, maxHeapBytes, jobNamespace, site);
        reader.warnings().forEach(LOG::warning);
        LOG.info(settings::startupLine);
        return settings;
    }

    /** Reads and checks the settings, and logs nothing. */
    public static Settings check(SettingSource source, Path outputDir, long maxHeapBytes) {
        return read(new SettingsReader(source), outputDir, maxHeapBytes, null, null);
    }

    /** Reads and checks only the price settings, for the command-line tool. */
    public static PriceSettings readPrices(SettingSource source, Path folder, Consumer<String> warnings) {
        SettingsReader reader = new SettingsReader(source);
        PriceSettings prices = PriceSection.read(reader, folder);
        reader.warnings().forEach(warnings);
        return prices;
    }

    static Settings read(
            SettingsReader reader,
            Path outputDir,
            long maxHeapBytes,
            @Nullable String jobNamespace,
            @Nullable Site site) {
        return new Settings(
                LogSettings.read(reader, outputDir, maxHeapBytes),
                CaptureSettings.read(reader, site),
                TracingSettings.read(reader),
                PriceSection.read(reader, outputDir),
                UsageSettings.read(reader, jobNamespace),
                reader.effective());
    }

    public OutboundSettings outbound() {
        return capture.outbound();
    }

    private String startupLine() {
        String values = effective.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(Collectors.joining("; "));
        return PrintableText.oneLine("DialTap settings: " + values);
    }
}
