package dev.dialtap.internal.settings;

import dev.dialtap.internal.billing.PriceSettings;
import dev.dialtap.internal.billing.catalog.Catalog;
import dev.dialtap.internal.billing.catalog.CatalogException;
import dev.dialtap.internal.billing.catalog.CatalogSource;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code analytics.priceCatalog} and the currency, and opens the catalogue. */
final class CatalogSection {
    static final String CATALOG = "analytics.priceCatalog";
    private static final String CURRENCY = "analytics.currency";

    private static final Pattern WITH_BUILTIN = Pattern.compile("(?i)" + Catalog.BUILTIN + "(?:\\h*,\\h*(.+))?");

    private CatalogSection() {}

    static String currency(SettingsReader reader) {
        return reader.get(CURRENCY, PriceSettings.USD, CatalogSection::currency);
    }

    /** Opens the configured catalogue; null if none is to be used. */
    static @Nullable CatalogSource open(SettingsReader reader, Path outputDir, String currency) {
        Optional<SettingValue> named = reader.value(CATALOG);
        Optional<CatalogSource> source = named.isEmpty() && currency.equals(PriceSettings.USD)
                ? Optional.of(CatalogSource.builtin())
                : named.filter(value -> !value.text().matches("(?i)off|none|false"))
                        .map(value -> open(value, outputDir, currency));
        reader.note(CATALOG, source.map(open -> open.describe(Instant.now())).orElse(null));
        return source.orElse(null);
    }

    private static CatalogSource open(SettingValue value, Path outputDir, String currency) {
        Matcher builtin = WITH_BUILTIN.matcher(value.text());
        if (builtin.matches() && !currency.equals(PriceSettings.USD)) {
            throw value.refuse("Its prices are in USD, but " + CURRENCY + " is " + currency
                    + ": name a file with prices in that currency.");
        }
        try {
            if (!builtin.matches()) {
                return CatalogSource.open(outputDir.resolve(value.text()));
            }
            String file = builtin.group(1);
            return file == null ? CatalogSource.builtin() : CatalogSource.overBuiltin(outputDir.resolve(file));
        } catch (CatalogException | InvalidPathException e) {
            throw value.refuse(PrintableText.oneLine(String.valueOf(e.getMessage()))
                    + " Write builtin, or the path of a genai-prices v2 file, or both with a comma between them.");
        }
    }

    private static String currency(SettingValue value) {
        try {
            return Currency.getInstance(value.text().toUpperCase(Locale.ROOT)).getCurrencyCode();
        } catch (IllegalArgumentException unknown) {
            throw value.refuse("Write an ISO 4217 code, such as USD or EUR.");
        }
    }
}
