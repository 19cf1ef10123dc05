package dev.dialtap.internal.settings;

import dev.dialtap.internal.catalog.Catalog;
import dev.dialtap.internal.catalog.CatalogException;
import dev.dialtap.internal.catalog.CatalogSource;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code analytics.priceCatalog} and the currency, and opens the catalogue. */
final class CatalogSection {
    static final String CATALOG = "analytics.priceCatalog";
    private static final String CURRENCY = "analytics.currency";

    private CatalogSection() {}

    static String currency(SettingsReader reader) {
        return reader.note(
                CURRENCY, reader.value(CURRENCY).map(CatalogSection::currency).orElse(PriceSettings.USD));
    }

    /** Null if there is to be none. */
    static @Nullable CatalogSource open(SettingsReader reader, Path outputDir, String currency) {
        Optional<CatalogSource> source = reader.value(CATALOG)
                .filter(value -> !value.text().matches("(?i)off|none|false"))
                .map(value -> open(value, outputDir, currency));
        reader.noteIfSet(CATALOG, source.map(open -> open.describe(Instant.now())));
        return source.orElse(null);
    }

    private static CatalogSource open(SettingValue value, Path outputDir, String currency) {
        if (value.text().equalsIgnoreCase(Catalog.BUILTIN)) {
            if (!currency.equals(PriceSettings.USD)) {
                throw value.refuse("Its prices are in USD, but " + CURRENCY + " is " + currency
                        + ": name a file with prices in that currency.");
            }
            return CatalogSource.builtin();
        }
        try {
            return CatalogSource.open(outputDir.resolve(value.text()));
        } catch (CatalogException | InvalidPathException e) {
            throw value.refuse(PrintableText.oneLine(String.valueOf(e.getMessage()))
                    + " Write builtin, or the path of a genai-prices v2 file.");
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
