package dev.dialtap.internal.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One version of a price catalogue. Thread-safe. */
public final class Catalog {
    public static final String BUILTIN = "builtin";

    static final int MAX_CACHED = 2_048;
    private static final int MAX_NAME = 512;

    private final List<Provider> providers;
    private final Instant date;
    private final String day;
    private final Map<ModelQuery, Optional<ListedModel>> cache = new ConcurrentHashMap<>();

    Catalog(List<Provider> providers, Instant date) {
        this.providers = providers;
        this.date = date;
        day = LocalDate.ofInstant(date, ZoneOffset.UTC).toString();
    }

    /** The catalogue in the module's jar. */
    public static Catalog builtin() {
        try (InputStream bytes = Objects.requireNonNull(Catalog.class.getResourceAsStream("builtin.json"))) {
            return CatalogReader.read(bytes, Instant.EPOCH);
        } catch (IOException | CatalogException e) {
            throw new IllegalStateException("DialTap's built-in price catalogue is damaged", e);
        }
    }

    /** The date that the catalogue states, or else the day in UTC on which its file last changed. */
    public String day() {
        return day;
    }

    public Duration age(Instant now) {
        return now.isBefore(date) ? Duration.ZERO : Duration.between(date, now);
    }

    public List<String> providerIds() {
        return providers.stream().map(Provider::id).toList();
    }

    public int modelCount() {
        return providers.stream().mapToInt(provider -> provider.models().size()).sum();
    }

    public boolean hasProvider(String name) {
        return named(name) != null;
    }

    public Optional<ListedModel> find(ModelQuery query) {
        if (query.model().length() > MAX_NAME) {
            return Optional.empty();
        }
        String url = query.url();
        ModelQuery key = url == null || url.length() <= MAX_NAME
                ? query
                : new ModelQuery(query.provider(), url.substring(0, MAX_NAME), query.apiVendor(), query.model());
        Optional<ListedModel> found = cache.get(key);
        if (found == null) {
            found = Optional.ofNullable(search(key));
            // Callers choose the names. Starting over bounds them, and keeps a hit free of locks.
            if (cache.size() >= MAX_CACHED) {
                cache.clear();
            }
            cache.put(key, found);
        }
        return found;
    }

    int cached() {
        return cache.size();
    }

    private @Nullable ListedModel search(ModelQuery query) {
        String model = ModelNames.normalize(query.model());
        if (query.provider() != null) {
            return soldBy(named(query.provider()), model);
        }
        String url = query.url();
        Provider host =
                url == null ? null : first(provider -> provider.urlMatch().test(url));
        if (host != null) {
            return soldBy(host, model);
        }
        ListedModel vendors = query.apiVendor() == null ? null : soldBy(named(query.apiVendor()), model);
        return vendors != null
                ? vendors
                : soldBy(first(provider -> provider.modelMatch().test(model)), model);
    }

    private @Nullable ListedModel soldBy(@Nullable Provider provider, String model) {
        if (provider == null) {
            return null;
        }
        for (String spelling : ModelNames.spellings(model)) {
            Model own = provider.model(spelling);
            if (own != null) {
                return new ListedModel(provider.id(), own);
            }
            for (String id : provider.fallbacks()) {
                Provider maker = first(other -> other.id().equalsIgnoreCase(id));
                Model resold = maker == null ? null : maker.model(spelling);
                if (resold != null) {
                    return new ListedModel(provider.id(), resold.resold());
                }
            }
        }
        return null;
    }

    private @Nullable Provider named(String name) {
        String id = name.strip().toLowerCase(Locale.ROOT);
        Provider exact = first(provider -> provider.id().equalsIgnoreCase(id));
        return exact != null ? exact : first(provider -> provider.nameMatch().test(id));
    }

    private @Nullable Provider first(Predicate<Provider> test) {
        return providers.stream().filter(test).findFirst().orElse(null);
    }
}
