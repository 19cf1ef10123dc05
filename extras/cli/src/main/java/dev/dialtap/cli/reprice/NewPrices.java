package dev.dialtap.cli.reprice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dialtap.cli.read.LogText;
import dev.dialtap.internal.billing.PriceSettings;
import dev.dialtap.internal.settings.MicroProfileSettings;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.settings.SettingsException;
import dev.dialtap.internal.settings.SettingsFile;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.MapBackedConfigSource;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * The prices for repricing, parsed by the same code as a server's settings.
 *
 * @param listsAll whether the user named a catalogue, which then prices every call. The default catalogue prices only
 *     the deployments that the settings name
 */
public record NewPrices(PriceSettings settings, boolean listsAll) {
    private static final String CATALOG = "analytics.priceCatalog";
    private static final Pattern ABOUT_PRICES =
            Pattern.compile("(?i)pricing[._].+|analytics[._](price_?catalog|currency|free_?usage|providers[._].+)");
    private static final Pattern CATALOG_KEY = Pattern.compile("(?i)analytics[._]price_?catalog");
    private static final Pattern BUILTIN = Pattern.compile("(?i)builtin(?:\\h*,\\h*(.+))?");

    /**
     * Throws {@link IllegalArgumentException} for prices that cannot be used.
     *
     * @param catalog replaces the catalogue that the file names
     */
    public static NewPrices read(@Nullable Path file, @Nullable String catalog, Consumer<String> warnings)
            throws IOException {
        try {
            SmallRyeConfigBuilder config = new SmallRyeConfigBuilder().addDefaultInterceptors();
            boolean named = catalog != null;
            if (file != null) {
                Map<String, String> prices = pricesIn(file);
                named |= prices.entrySet().stream()
                        .anyMatch(price -> CATALOG_KEY.matcher(price.getKey()).matches()
                                && !price.getValue().isBlank());
                config.withSources(source(file.toString(), prices, 100));
            }
            if (catalog != null) {
                config.withSources(source("--catalog", Map.of(CATALOG, withAbsolutePath(catalog)), 200));
            }
            Path folder = file == null
                    ? Path.of("")
                    : requireNonNull(file.toAbsolutePath().getParent());
            PriceSettings settings = Settings.readPrices(new MicroProfileSettings(config.build()), folder, warnings);
            return new NewPrices(settings, named && settings.catalog() != null);
        } catch (SettingsException e) {
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage()).replace("AIDIAL_SETTINGS=", "--settings "), e);
        }
    }

    /** A path on the command line is relative to the working directory, not to the settings file. */
    private static String withAbsolutePath(String catalog) {
        Matcher builtin = BUILTIN.matcher(catalog.strip());
        if (!builtin.matches()) {
            return Path.of(catalog).toAbsolutePath().toString();
        }
        return builtin.group(1) == null
                ? "builtin"
                : "builtin," + Path.of(builtin.group(1)).toAbsolutePath();
    }

    /** A config source named as the user typed it, because error messages quote that name. */
    private static ConfigSource source(String name, Map<String, String> values, int ordinal) {
        return new MapBackedConfigSource(name, values, ordinal) {};
    }

    /** Keeps only the price settings, since the others may refer to the server's environment. */
    private static Map<String, String> pricesIn(Path file) throws IOException {
        Map<String, String> prices = new HashMap<>(settingsIn(file));
        prices.keySet().removeIf(key -> !ABOUT_PRICES.matcher(key).matches());
        if (prices.isEmpty()) {
            throw new IllegalArgumentException(
                    file + " sets no price. Write lines such as pricing.<deployment>.prompt=0.000003 or " + CATALOG
                            + "=builtin, or give a catalogue with --catalog.");
        }
        return prices;
    }

    private static Map<String, String> settingsIn(Path file) throws IOException {
        String text =
                LogText.read(file, in -> new String(in.readAllBytes(), UTF_8)).replace("\uFEFF", "");
        if (text.strip().startsWith("{")
                || file.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return SettingsFile.read(file.toString());
        }
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        return properties.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, properties::getProperty));
    }
}
