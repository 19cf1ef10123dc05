package dev.dialtap.cli.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.dialtap.cli.reconcile.vendor.Figure;
import dev.dialtap.cli.reconcile.vendor.Item;
import dev.dialtap.cli.reconcile.vendor.Kind;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the rates that a vendor's costs imply where the quantities agree, and the settings that would apply them. */
final class ImpliedRates {
    private static final MathContext DIGITS = MathContext.DECIMAL64;
    private static final Map<Kind, Quantity> SETTINGS = Map.of(
            Kind.INPUT, Quantity.INPUT,
            Kind.CACHE_READ, Quantity.CACHE_READ,
            Kind.CACHE_WRITE, Quantity.CACHE_WRITE,
            Kind.CACHE_WRITE_1H, Quantity.CACHE_WRITE_1H,
            Kind.OUTPUT, Quantity.OUTPUT,
            Kind.WEB_SEARCH, Quantity.WEB_SEARCH,
            Kind.FILE_SEARCH, Quantity.FILE_SEARCH,
            Kind.CODE_EXECUTION, Quantity.CODE_EXECUTION);

    private final Predicate<String> servesOneModel;
    private final Map<Item, Implied> implied = new HashMap<>();
    private final Set<String> settings = new TreeSet<>();

    record Implied(BigDecimal rate, List<String> settings) {}

    /** The range of rates that could have produced a cost, given that the vendor rounded it. */
    private record Range(BigDecimal low, BigDecimal high) {
        static Range of(Match match) {
            return of(
                    requireNonNull(match.money()).billed(),
                    requireNonNull(match.counts()).log());
        }

        static Range of(Figure billed, Tally log) {
            BigDecimal quantity = BigDecimal.valueOf(log.total().quantity());
            return new Range(
                    billed.cost().subtract(billed.rounding()).divide(quantity, DIGITS),
                    billed.cost().add(billed.rounding()).divide(quantity, DIGITS));
        }

        Range intersection(Range other) {
            return new Range(low.max(other.low), high.min(other.high));
        }

        boolean contains(BigDecimal rate) {
            return low.compareTo(rate) <= 0 && rate.compareTo(high) <= 0;
        }

        /** The rate in this range with the fewest digits, since vendors' rates are short decimals. */
        BigDecimal shortest() {
            BigDecimal middle = low.add(high).divide(BigDecimal.valueOf(2), DIGITS);
            return IntStream.rangeClosed(1, DIGITS.getPrecision())
                    .mapToObj(digits -> middle.round(new MathContext(digits)))
                    .filter(this::contains)
                    .findFirst()
                    .orElse(middle)
                    .stripTrailingZeros();
        }
    }

    /** A series of days whose costs one rate can explain. */
    private record Run(List<Match> days, Range range) {}

    /** @param servesOneModel whether a deployment's rates would apply to one model only */
    ImpliedRates(Collection<Match> matches, Predicate<String> servesOneModel) {
        this.servesOneModel = servesOneModel;
        matches.stream()
                .filter(match -> SETTINGS.containsKey(match.item().kind())
                        && plainRate(match).isPresent())
                .sorted(Comparator.comparing(Match::item, Item.ORDER))
                .collect(groupingBy(
                        match -> match.item().model(),
                        groupingBy(match -> match.item().kind())))
                .values()
                .forEach(this::addModel);
    }

    /** The implied rate of a match, whose quantities must agree and not be 0. */
    Implied of(Match match) {
        Implied found = implied.get(match.item());
        return found != null ? found : new Implied(Range.of(match).shortest(), List.of());
    }

    /** The vendor's cost divided by the log's quantity, which must not be 0. */
    static BigDecimal rateOf(Pair money) {
        return Range.of(money.billed(), money.log()).shortest();
    }

    List<String> settings() {
        return List.copyOf(settings);
    }

    private void addModel(Map<Kind, List<Match>> byKind) {
        boolean setsPrompt = byKind.getOrDefault(Kind.INPUT, List.of()).stream().anyMatch(ImpliedRates::hasOtherRate);
        byKind.forEach((kind, days) -> {
            // A deployment's own prompt rate also applies to cached tokens, so the cache rates must then be set too.
            boolean needed = setsPrompt && (kind == Kind.CACHE_READ || kind == Kind.CACHE_WRITE);
            List<Run> runs = runsOf(days);
            if (needed && runs.isEmpty()) {
                plainRate(days.get(0))
                        .filter(rate -> rate.signum() > 0)
                        .ifPresent(rate -> settings.addAll(lines(days, "", rate)));
            }
            for (int at = 0; at < runs.size(); at++) {
                Run run = runs.get(at);
                needed |= run.days.stream().anyMatch(ImpliedRates::hasOtherRate);
                if (needed) {
                    addRun(
                            run,
                            days,
                            at == 0 ? "" : "from." + run.days.get(0).item().day() + ".");
                }
            }
        });
    }

    private void addRun(Run run, List<Match> allDays, String from) {
        BigDecimal rate = plainRate(run.days.get(0))
                .filter(logged -> logged.signum() > 0 && run.range.contains(logged))
                .orElseGet(run.range::shortest);
        List<String> lines = lines(allDays, from, rate);
        settings.addAll(lines);
        run.days.forEach(day -> implied.put(day.item(), new Implied(rate, lines)));
    }

    private List<String> lines(List<Match> days, String from, BigDecimal rate) {
        String key = requireNonNull(SETTINGS.get(days.get(0).item().kind())).setting();
        return days.stream()
                .flatMap(day -> requireNonNull(day.money()).log().deployments().stream())
                .filter(deployment -> !deployment.isEmpty() && servesOneModel.test(deployment) && rate.signum() >= 0)
                .distinct()
                .map(deployment ->
                        "pricing." + asPropertyKey(deployment) + "." + from + key + "=" + rate.toPlainString())
                .toList();
    }

    private static List<Run> runsOf(List<Match> days) {
        List<Run> runs = new ArrayList<>();
        for (Match day : days) {
            if (!hasEqualQuantities(day)) {
                continue;
            }
            Range range = Range.of(day);
            Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            Range common = last == null ? range : last.range.intersection(range);
            if (last != null && common.low.compareTo(common.high) <= 0) {
                last.days.add(day);
                runs.set(runs.size() - 1, new Run(last.days, common));
            } else {
                runs.add(new Run(new ArrayList<>(List.of(day)), range));
            }
        }
        return runs;
    }

    /**
     * Whether the quantities agree and a rate can be derived. A cost that the vendor does not list has no rounding, and
     * implies no rate.
     */
    private static boolean hasEqualQuantities(Match match) {
        return match.hasUnitCost()
                && match.quantityGap() == 0
                && requireNonNull(match.counts()).log().total().quantity() > 0
                && requireNonNull(match.money()).billed().rounding().signum() > 0;
    }

    private static boolean hasOtherRate(Match match) {
        return hasEqualQuantities(match) && !match.costsAgree();
    }

    private static Optional<BigDecimal> plainRate(Match match) {
        return match.money() == null ? Optional.empty() : match.money().log().plainRate();
    }

    /** Escapes a deployment's name, which callers choose, so that it cannot end a properties key or line. */
    private static String asPropertyKey(String name) {
        StringBuilder key = new StringBuilder();
        name.chars()
                .forEach(letter -> key.append(
                        letter < ' ' || letter > '~'
                                ? String.format(Locale.ROOT, "\\u%04x", letter)
                                : (" :=\\".indexOf(letter) >= 0 ? "\\" : "") + (char) letter));
        return key.toString();
    }
}
