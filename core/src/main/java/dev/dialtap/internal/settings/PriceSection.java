package dev.dialtap.internal.settings;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.internal.billing.Price;
import dev.dialtap.internal.billing.PriceSettings;
import dev.dialtap.internal.billing.RateRule;
import dev.dialtap.internal.billing.catalog.CatalogSource;
import dev.dialtap.internal.billing.catalog.ModelQuery;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code pricing.<deployment>.*}. */
final class PriceSection {
    private static final List<String> MULTIPLIERS =
            List.of("flex", "priority", "batch", "scale", "ultrafast", "provisioned", "fast", "region");
    // Matches the end of a decision tree's key, which must not be taken for part of a deployment's name.
    private static final Pattern TREE_PATH =
            Pattern.compile("(?i)[._](cache(read|write)|prompt|completion)([._]if(true|false))*([._]test)?$");
    private static final Pattern DATED = Pattern.compile("(?i)(.+)[._]from[._](\\d[\\d._/-]*)");

    private static final String PROVIDERS = "analytics.providers";
    private static final Set<Quantity> MAY_BE_TREES = Set.of(INPUT, OUTPUT, CACHE_READ, CACHE_WRITE);

    private final SettingsReader reader;
    private final RateReader numbers;
    private final @Nullable CatalogSource catalog;

    private PriceSection(SettingsReader reader, @Nullable CatalogSource catalog, String currency) {
        this.reader = reader;
        this.catalog = catalog;
        numbers = new RateReader(reader, currency);
    }

    static PriceSettings read(SettingsReader reader, Path outputDir) {
        String currency = CatalogSection.currency(reader);
        CatalogSource catalog = CatalogSection.open(reader, outputDir, currency);
        PriceSection section = new PriceSection(reader, catalog, currency);
        Set<String> freeUsage = reader.list("analytics.freeUsage").stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        return new PriceSettings(section.prices(), catalog, currency, section.providerDiscounts(), freeUsage);
    }

    private PriceSettings.DeploymentPrices prices() {
        Map<String, NavigableMap<LocalDate, String>> datedPrefixes = new LinkedHashMap<>();
        Set<String> fromVariables = new HashSet<>();
        for (ConfigLookup.Member member : reader.lookup().members("pricing")) {
            String name = withoutTreePath(member.name());
            Matcher dated = DATED.matcher(name);
            String deployment = dated.matches() ? dated.group(1) : name;
            NavigableMap<LocalDate, String> prefixes =
                    datedPrefixes.computeIfAbsent(deployment, absent -> new TreeMap<>());
            if (dated.matches()) {
                prefixes.put(date(name, dated.group(2)), "pricing." + name + ".");
            }
            if (member.fromVariable()) {
                fromVariables.add(deployment);
            }
        }
        NameMap<NavigableMap<LocalDate, Price>> histories = new NameMap<>();
        datedPrefixes.forEach((deployment, prefixes) -> {
            NavigableMap<LocalDate, Price> history = history(deployment, prefixes);
            if (history.size() > 1 || !history.containsValue(Price.NONE)) {
                histories.put(deployment, fromVariables.contains(deployment), history);
            }
        });
        return (deployment, time) -> histories
                .get(deployment)
                .map(history -> history.floorEntry(LocalDate.ofInstant(time, ZoneOffset.UTC))
                        .getValue());
    }

    /**
     * Strips a decision tree's path from a name, so that {@code gpt.prompt.ifTrue} becomes {@code gpt}. A name that
     * only ends like a rate, such as {@code code_completion}, has no tree keys below it and is left unchanged.
     */
    private String withoutTreePath(String name) {
        Matcher path = TREE_PATH.matcher(name);
        boolean inTree = path.find() && (path.end(1) < name.length() || numbers.isTree("pricing." + name));
        return inTree ? name.substring(0, path.start()) : name;
    }

    /** The deployment's prices by their first day in UTC. */
    private NavigableMap<LocalDate, Price> history(String deployment, NavigableMap<LocalDate, String> datedPrefixes) {
        NavigableMap<LocalDate, Price> history = new TreeMap<>();
        history.put(LocalDate.MIN, price("pricing." + deployment + ".", Price.NONE));
        datedPrefixes.forEach((day, prefix) ->
                history.put(day, price(prefix, history.lastEntry().getValue())));
        return history;
    }

    private static LocalDate date(String name, String text) {
        try {
            return LocalDate.parse(text.replaceAll("[._/]", "-"));
        } catch (DateTimeParseException e) {
            throw new SettingsException("DialTap cannot use the date in pricing." + PrintableText.of(name)
                    + ". Write year, month and day, such as from.2027-02-01.");
        }
    }

    private Map<String, BigDecimal> providerDiscounts() {
        Map<String, BigDecimal> discounts = new HashMap<>();
        for (ConfigLookup.Member provider : reader.lookup().members(PROVIDERS)) {
            reader.value(PROVIDERS + "." + provider.name() + ".discount").ifPresent(value -> {
                if (catalog == null) {
                    reader.warn(value, "has no effect until " + CatalogSection.CATALOG + " is set.");
                    return;
                }
                String id = catalog.current().providerIds().stream()
                        .filter(each -> KeySpelling.variable(each).equals(KeySpelling.variable(provider.name())))
                        .findFirst()
                        .or(() -> catalog.current().providerNamed(provider.name()))
                        .orElseThrow(() -> value.refuse(
                                "The catalogue has no such provider. It has: " + providerIds(catalog) + "."));
                discounts.put(id, discount(value));
            });
        }
        return Map.copyOf(discounts);
    }

    private static String providerIds(CatalogSource catalog) {
        return PrintableText.oneLine(String.join(", ", catalog.current().providerIds()));
    }

    /**
     * Reads the keys below the prefix. Whatever they do not set is taken from {@code before}, the previous period's
     * price.
     */
    private Price price(String prefix, Price before) {
        Map<String, BigDecimal> multipliers = new HashMap<>(before.multipliers());
        for (String name : MULTIPLIERS) {
            multiplier(prefix + name + "Multiplier").ifPresent(factor -> multipliers.put(name, factor));
        }
        Price.CatalogName listed =
                reader.value(prefix + "catalog").map(this::catalogName).orElse(before.catalog());
        Map<Quantity, RateRule> rates = rates(prefix, before);
        Price.LongContext longContext = longContext(prefix, rates);
        Optional<Boolean> relays = reader.ifSet(prefix + "relays", SettingValue::flag);
        return new Price(
                rates,
                Map.copyOf(multipliers),
                longContext != null ? longContext : before.longContext(),
                reader.value(prefix + "discount").map(this::discount).orElse(before.discount()),
                listed,
                relays.orElse(before.relays()));
    }

    private Map<Quantity, RateRule> rates(String prefix, Price before) {
        boolean perCharacter = reader.value(prefix + "unit")
                .map(this::isCharacters)
                .orElse(before.isPerCharacter() && !before.rates().containsKey(INPUT));
        Map<Quantity, RateRule> rates = new EnumMap<>(Quantity.class);
        rates.putAll(before.rates());
        for (Quantity quantity : EnumSet.complementOf(EnumSet.of(TOTAL))) {
            String key = prefix + quantity.setting();
            RateRule rule = MAY_BE_TREES.contains(quantity)
                    ? numbers.fixedOrTree(key)
                    : numbers.fixed(key, quantity.isTokens());
            if (rule != null && perCharacter && (quantity == INPUT || quantity == OUTPUT)) {
                rates.put(quantity == INPUT ? INPUT_CHARACTER : OUTPUT_CHARACTER, rule);
            } else if (rule != null) {
                rates.put(quantity, rule);
            }
        }
        return Collections.unmodifiableMap(rates);
    }

    private boolean isCharacters(SettingValue unit) {
        return switch (unit.text().toLowerCase(Locale.ROOT)) {
            case "token" -> false;
            case "char_without_whitespace" -> {
                reader.note(unit.key(), unit.text());
                yield true;
            }
            default -> throw unit.refuse("Write token or char_without_whitespace, and give rates for one of them.");
        };
    }

    private Price.@Nullable LongContext longContext(String prefix, Map<Quantity, RateRule> rates) {
        Optional<SettingValue> tokens = reader.value(prefix + "longContextTokens");
        Optional<BigDecimal> input = multiplier(prefix + "longContextPromptMultiplier");
        Optional<BigDecimal> output = multiplier(prefix + "longContextCompletionMultiplier");
        if (tokens.isEmpty() && input.isEmpty() && output.isEmpty()) {
            return null;
        }
        if (tokens.isEmpty() || input.isEmpty() || output.isEmpty()) {
            throw new SettingsException("DialTap needs all three of " + PrintableText.of(prefix)
                    + "longContextTokens, longContextPromptMultiplier and longContextCompletionMultiplier, or none.");
        }
        if (rates.keySet().stream().noneMatch(Quantity::isTokens)) {
            reader.warn(
                    tokens.get(),
                    "has no effect until the deployment has token rates of its own. The catalogue's keep its thresholds.");
        }
        long threshold = tokens.get().whole(0, Counts.MAX);
        reader.note(tokens.get().key(), threshold);
        return new Price.LongContext(threshold, input.get(), output.get());
    }

    private Optional<BigDecimal> multiplier(String key) {
        return numbers.number(key, "a multiplier", "0.5");
    }

    private BigDecimal discount(SettingValue value) {
        String advice = "Write the share that is taken off, as a number below 1 or as a percentage: 0.15 or 15%.";
        BigDecimal share = value.share(advice);
        // A bare 1 may mean 1%, and would make every call free.
        if (share.compareTo(BigDecimal.ONE) == 0 && !value.text().endsWith("%")) {
            throw value.refuse(advice);
        }
        reader.note(value.key(), share);
        return share;
    }

    private Price.CatalogName catalogName(SettingValue value) {
        List<String> parts =
                Stream.of(value.text().split("/", 2)).map(String::strip).toList();
        if (parts.contains("")) {
            throw value.refuse("Write a provider of the catalogue, or a provider and a model, such as azure/gpt-4o.");
        }
        if (catalog == null) {
            reader.warn(value, "has no effect until " + CatalogSection.CATALOG + " is set.");
        } else if (catalog.current().providerNamed(parts.get(0)).isEmpty()) {
            throw value.refuse("The catalogue has no such provider. Write provider/model, with one of: "
                    + providerIds(catalog) + ".");
        } else if (parts.size() == 2
                && catalog.current()
                        .find(new ModelQuery(parts.get(0), null, null, parts.get(1)))
                        .isEmpty()) {
            throw value.refuse(
                    "The catalogue has no such model under that provider: correct the name, or give the deployment rates of its own.");
        }
        reader.note(value.key(), value.text());
        return new Price.CatalogName(parts.get(0), parts.size() < 2 ? null : parts.get(1));
    }
}
