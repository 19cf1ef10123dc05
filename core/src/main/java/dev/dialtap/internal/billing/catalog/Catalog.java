package dev.dialtap.internal.billing.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a price catalogue. Thread-safe. */
public final class Catalog {
    public static final String BUILTIN = "builtin";

    static final int MAX_CACHED = 2_048;
    private static final int MAX_NAME = 512;

    private static @Nullable Catalog builtin;

    private final List<Provider> providers;
    private final Instant date;
    private final String day;
    private final Map<ModelQuery, Optional<ListedModel>> cache = new ConcurrentHashMap<>();

    private final Map<String, Endpoint> endpoints = new ConcurrentHashMap<>();

    Catalog(List<Provider> providers, Instant date) {
        this.providers = providers;
        this.date = date;
        day = LocalDate.ofInstant(date, ZoneOffset.UTC).toString();
    }

    /** The catalogue in the module's jar. It is read once, and shared by all web modules. */
    public static synchronized Catalog builtin() {
        if (builtin == null) {
            builtin = readBuiltin();
        }
        return builtin;
    }

    private static Catalog readBuiltin() {
        try (InputStream bytes = Objects.requireNonNull(Catalog.class.getResourceAsStream("builtin.json"))) {
            return CatalogReader.read(bytes, Instant.EPOCH);
        } catch (IOException | CatalogException e) {
            throw new IllegalStateException("DialTap's built-in price catalogue is damaged", e);
        }
    }

    /** This catalogue, with missing models, hosts, multipliers and fees taken from {@code other}. */
    Catalog over(Catalog other) {
        Map<String, Provider> byId = new LinkedHashMap<>();
        Stream.concat(providers.stream(), other.providers.stream())
                .forEach(provider -> byId.merge(provider.id().toLowerCase(Locale.ROOT), provider, Provider::over));
        return new Catalog(List.copyOf(byId.values()), date);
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

    /** The id of the provider that a setting names. */
    public Optional<String> providerNamed(String name) {
        return Optional.ofNullable(named(name)).map(Provider::id);
    }

    Endpoint endpoint(String url) {
        return cached(endpoints, cut(url), written -> {
            String canonical = Endpoint.canonical(written);
            Provider vendor = host(canonical);
            // A user's catalogue may list a host with its own scheme and port.
            Provider found = vendor != null ? vendor : host(written);
            return new Endpoint(vendor != null ? canonical : written, found == null ? null : found.id());
        });
    }

    public Optional<ListedModel> find(ModelQuery query) {
        if (query.model().length() > MAX_NAME) {
            return Optional.empty();
        }
        String url = query.url();
        ModelQuery key =
                new ModelQuery(query.provider(), url == null ? null : cut(url), query.apiVendor(), query.model());
        return cached(cache, key, absent -> Optional.ofNullable(search(key)));
    }

    int cached() {
        return cache.size();
    }

    private @Nullable ListedModel search(ModelQuery query) {
        String model = ModelNames.normalize(query.model());
        Provider seller = query.provider() != null ? named(query.provider()) : host(query.url());
        if (query.provider() != null || seller != null) {
            ListedModel sold = soldBy(seller, model);
            return sold != null && query.provider() == null && Makers.isRoutedToAnyHost(sold)
                    ? sold.fromUnknownSeller()
                    : sold;
        }
        ListedModel found = query.apiVendor() == null ? null : soldBy(named(query.apiVendor()), model);
        if (found == null || found.has(Doubt.NAME)) {
            ListedModel makers = soldBy(first(provider -> provider.modelMatch().test(model)), model);
            found = makers != null && (found == null || !makers.has(Doubt.NAME)) ? makers : found;
        }
        return found == null || Makers.isClosed(found) ? found : found.fromUnknownSeller();
    }

    /** Finds a provider's model, preferring an exact name to a prefix match. A free model must match exactly. */
    private @Nullable ListedModel soldBy(@Nullable Provider provider, String name) {
        if (provider == null) {
            return null;
        }
        ListedModel known = soldBy(provider, name, true);
        ListedModel found = known != null ? known : soldBy(provider, name, false);
        return found != null && found.isFree() && known == null ? null : found;
    }

    private @Nullable ListedModel soldBy(Provider provider, String name, boolean known) {
        for (String spelling : ModelNames.spellings(name, provider.id())) {
            Predicate<Model> matching = model ->
                    known ? model.isKnownAs(spelling) : model.rule().matches().test(spelling);
            Model own = provider.first(matching);
            if (own != null) {
                return new ListedModel(provider.id(), own, known, true);
            }
            for (String id : provider.fallbacks()) {
                Provider maker = first(other -> other.id().equalsIgnoreCase(id));
                Model resold = maker == null ? null : maker.first(matching);
                if (resold != null) {
                    return new ListedModel(
                            provider.id(), resold.resold(), known, Makers.isResoldAtListPrice(id, resold));
                }
            }
        }
        return null;
    }

    private @Nullable Provider host(@Nullable String url) {
        return url == null ? null : first(provider -> provider.urlMatch().test(url));
    }

    private static String cut(String url) {
        return url.length() <= MAX_NAME ? url : url.substring(0, MAX_NAME);
    }

    private static <K, V> V cached(Map<K, V> cache, K key, Function<K, V> search) {
        V found = cache.get(key);
        if (found == null) {
            found = search.apply(key);
            // Keys come from requests, so the cache must be bounded. Unlike an LRU, clearing it needs no lock on a hit.
            if (cache.size() >= MAX_CACHED) {
                cache.clear();
            }
            cache.put(key, found);
        }
        return found;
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
