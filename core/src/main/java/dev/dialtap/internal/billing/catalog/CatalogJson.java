package dev.dialtap.internal.billing.catalog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shape of a genai-prices v2 document, as Jackson binds it. Member names are in snake case, and a null is skipped. */
final class CatalogJson {
    /** Maps more specific price keys to the key of the quantity that the protocols report. */
    private static final Map<String, String> ALIASES =
            Map.of("cache_write_5m_mtok", "cache_write_mtok", "input_audio_hours", "audio_hours");

    private CatalogJson() {}

    /**
     * Thrown for a value that is valid JSON but breaks the catalogue's rules. The message is appended to the value's
     * path.
     */
    static final class Invalid extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Invalid(String problem) {
            super(problem);
        }
    }

    record Document(@Nullable LocalDate date, @Nullable List<Provider> providers) {}

    record ProviderJson(
            @Nullable String id,
            @Nullable Pattern apiPattern,
            @Nullable NameRule providerMatch,
            @Nullable NameRule modelMatch,
            @Nullable List<String> fallbackModelProviders,
            @Nullable List<Model> models) {
        Provider toProvider() {
            Pattern host = apiPattern == null || apiPattern.pattern().isEmpty()
                    ? null
                    : Pattern.compile(apiPattern.pattern(), Pattern.CASE_INSENSITIVE);
            return new Provider(
                    required(id, "id"),
                    url -> host != null && host.matcher(url).lookingAt(),
                    requireNonNullElse(providerMatch, NameRule.NONE).matches(),
                    requireNonNullElse(modelMatch, NameRule.NONE).matches(),
                    requireNonNullElse(fallbackModelProviders, List.of()),
                    required(models, "models"));
        }
    }

    record ModelJson(
            @Nullable String id,
            @Nullable NameRule match,
            @Nullable Standard prices,
            @Nullable String disputed,
            @Nullable List<PriceSet> priceVariants,
            @Nullable List<Multiplier> priceMultipliers) {
        Model toModel() {
            List<PriceSet> variants = requireNonNullElse(priceVariants, List.of());
            List<PriceSet> multipliers = requireNonNullElse(priceMultipliers, List.<Multiplier>of()).stream()
                    .map(Multiplier::set)
                    .toList();
            if (Stream.concat(variants.stream(), multipliers.stream())
                    .anyMatch(set -> set.when().isEmpty())) {
                throw new Invalid("has a price variant or multiplier that lacks \"when\"");
            }
            return new Model(
                    required(id, "id"),
                    required(match, "match"),
                    new Model.Prices(required(prices, "prices").sets(), variants, multipliers),
                    disputed != null && !disputed.isEmpty(),
                    Long.MAX_VALUE);
        }
    }

    /** A model's {@code prices}: one object of rates, or a list of price sets with constraints. */
    record Standard(List<PriceSet> sets) {}

    record Multiplier(PriceSet set) {}

    record PriceSetJson(
            @Nullable Map<String, String> when,
            @Nullable Constraint constraint,
            @Nullable Map<String, Rate> prices,
            @Nullable BigDecimal factor) {
        PriceSet toPrices() {
            Map<String, Rate> rates = new HashMap<>();
            required(prices, "prices").forEach((key, listed) -> rates.put(key, listed.perUnit(key)));
            ALIASES.forEach((narrow, wide) ->
                    Optional.ofNullable(rates.remove(narrow)).ifPresent(rate -> rates.put(wide, rate)));
            return toSet(Map.copyOf(rates), BigDecimal.ONE);
        }

        Multiplier toMultiplier() {
            return new Multiplier(toSet(Map.of(), required(factor, "factor")));
        }

        private PriceSet toSet(Map<String, Rate> rates, BigDecimal multiplier) {
            Set<Modifier> modifiers = requireNonNullElse(when, Map.<String, String>of()).entrySet().stream()
                    .map(each -> new Modifier(each.getKey(), each.getValue().toLowerCase(Locale.ROOT)))
                    .collect(Collectors.toUnmodifiableSet());
            return new PriceSet(modifiers, requireNonNullElse(constraint, Constraint.ALWAYS), rates, multiplier);
        }
    }

    record ConstraintJson(
            @Nullable LocalDate startDate,
            @Nullable LocalTime startTime,
            @Nullable LocalTime endTime,
            @Nullable Set<DayOfWeek> days,
            @JsonAnySetter Map<String, Object> others) {
        Constraint toConstraint() {
            others.forEach((name, value) -> {
                // Skipping an unknown condition would put its price in force at the wrong times.
                if (value != null && !name.equals("type")) {
                    throw new Invalid("has \"" + name
                            + "\", which is no known constraint: start_date, start_time, end_time or days");
                }
            });
            Constraint.Window window = startTime == null && endTime == null
                    ? null
                    : new Constraint.Window(required(startTime, "start_time"), required(endTime, "end_time"));
            return new Constraint(startDate, window, requireNonNullElse(days, Set.of()));
        }
    }

    record TieredRate(@Nullable BigDecimal base, @Nullable List<Rate.Tier> tiers) {
        Rate toRate() {
            return new Rate(
                    required(base, "base"),
                    requireNonNullElse(tiers, List.<Rate.Tier>of()).stream()
                            .sorted(Comparator.comparingLong(Rate.Tier::start))
                            .toList());
        }
    }

    record TierJson(@Nullable BigDecimal start, @Nullable BigDecimal price) {
        Rate.Tier toTier() {
            return new Rate.Tier(
                    required(start, "start")
                            .min(BigDecimal.valueOf(Long.MAX_VALUE))
                            .longValue(),
                    required(price, "price"));
        }
    }

    private static <T> T required(@Nullable T value, String member) {
        if (value == null) {
            throw new Invalid("lacks \"" + member + "\"");
        }
        return value;
    }
}
