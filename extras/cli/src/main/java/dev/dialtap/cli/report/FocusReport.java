package dev.dialtap.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dialtap.cli.format.Column;
import dev.dialtap.cli.format.Document;
import dev.dialtap.cli.format.Table;
import dev.dialtap.cli.read.Entry;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.PriceSettings;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** FOCUS 1.2: one row for each day, project, deployment, model, set of tags, kind of unit and rate. */
public final class FocusReport implements Report {
    /** The keys that FOCUS has no column for. Each gets a custom one, as {@code end_user} gets {@code x_EndUser}. */
    private static final Set<String> EXTRA_KEYS =
            Set.of("user", "end_user", "session", "trace", "application", "server", "tier", "unpriced");

    private static final String STATED_COST = "stated_cost";

    private final ZoneId zone;
    private final String account;
    private final List<Key> extraKeys;
    private final Map<FocusCharge, Amount> sums = new HashMap<>();

    public FocusReport(Layout layout, String account) {
        this.account = account;
        zone = layout.zone();
        extraKeys = layout.keys().stream()
                .filter(key -> EXTRA_KEYS.contains(key.name()))
                .toList();
    }

    @Override
    public void add(Call call) {
        Entry entry = call.priced();
        BigDecimal rest = entry.cost();
        for (Billing.Item item : entry.items()) {
            // Drop a stated cost's rate: it is the call's whole amount, so every call would get its own SKU price.
            BigDecimal rate =
                    item.kind().equals(STATED_COST) ? null : item.rate().stripTrailingZeros();
            add(
                    entry,
                    requireNonNullElse(item.model(), entry.model()),
                    item.kind(),
                    rate,
                    new Amount(item.quantity(), item.amount()));
            rest = rest.subtract(item.amount());
        }
        if (rest.signum() != 0) {
            add(entry, entry.model(), "unitemized", null, new Amount(1, rest));
        }
        if (entry.isUnpriced()) {
            add(entry, entry.model(), "unpriced", BigDecimal.ZERO, new Amount(1, BigDecimal.ZERO));
        }
    }

    private void add(Entry entry, String model, String meter, @Nullable BigDecimal rate, Amount sum) {
        FocusCharge charge = new FocusCharge(
                LocalDate.ofInstant(entry.time(), zone),
                entry.owner().project(),
                entry.deployment(),
                new FocusCharge.Sku(entry.seller().isEmpty() ? "Unknown" : entry.seller(), model, meter, rate),
                entry.owner().tags(),
                extraKeys.stream().map(key -> key.value().apply(entry)).toList());
        sums.merge(charge, sum, Amount::plus);
    }

    @Override
    public Document document(Summary summary, List<String> warnings, long damagedLines) {
        Table<FocusCharge> table = new Table<>(
                "rows",
                "Charges",
                columns(requireNonNullElse(summary.currency(), PriceSettings.USD)),
                sums.keySet().stream().sorted(FocusCharge.ORDER).toList(),
                null);
        return new Document("FOCUS", summary.inWords(), warnings, List.of(), List.of(), List.of(table));
    }

    private List<Column<FocusCharge>> columns(String currency) {
        List<Column<FocusCharge>> columns = new ArrayList<>();
        for (String name : List.of("BilledCost", "EffectiveCost", "ListCost", "ContractedCost")) {
            columns.add(Column.money(name, charge -> sumOf(charge).cost()));
        }
        columns.addAll(List.of(
                Column.text("BillingCurrency", charge -> currency),
                Column.text("BillingAccountId", charge -> account),
                Column.text("BillingAccountName", charge -> account),
                startOfDay("BillingPeriodStart", day -> day.withDayOfMonth(1)),
                startOfDay("BillingPeriodEnd", day -> day.withDayOfMonth(1).plusMonths(1)),
                startOfDay("ChargePeriodStart", day -> day),
                startOfDay("ChargePeriodEnd", day -> day.plusDays(1)),
                Column.text("ChargeCategory", charge -> "Usage"),
                Column.text("ChargeClass", charge -> ""),
                Column.text("ChargeDescription", charge -> charge.sku().meter() + " of " + charge.service()),
                Column.number(
                        "PricingQuantity",
                        charge -> charge.sku().rate() == null
                                ? sumOf(charge).cost()
                                : BigDecimal.valueOf(sumOf(charge).quantity())),
                Column.text(
                        "PricingUnit",
                        charge -> charge.sku().rate() == null
                                ? currency
                                : charge.sku().consumedUnit()),
                Column.text("ProviderName", charge -> charge.sku().provider()),
                Column.text("PublisherName", charge -> charge.sku().provider()),
                Column.text("InvoiceIssuerName", charge -> charge.sku().provider()),
                Column.text("ServiceName", FocusCharge::service),
                Column.text("ServiceCategory", charge -> "AI and Machine Learning"),
                Column.text("ServiceSubcategory", charge -> "Generative AI"),
                Column.text("SubAccountId", FocusCharge::project),
                Column.text("ResourceId", FocusCharge::deployment),
                Column.text("SkuId", FocusCharge::skuId),
                Column.text(
                        "SkuPriceId",
                        charge ->
                                charge.skuId() + "/" + charge.sku().unitPrice().toPlainString()),
                Column.text("SkuMeter", charge -> charge.sku().meter()),
                Column.number("ConsumedQuantity", charge -> sumOf(charge).quantity()),
                Column.text("ConsumedUnit", charge -> charge.sku().consumedUnit()),
                Column.number("ListUnitPrice", charge -> charge.sku().unitPrice()),
                Column.text("Tags", FocusCharge::tagsJson),
                Column.number("ContractedUnitPrice", charge -> charge.sku().unitPrice()),
                Column.text("SubAccountName", FocusCharge::project),
                Column.text("ResourceName", FocusCharge::deployment),
                Column.text("x_Model", charge -> charge.sku().model())));
        columns.addAll(
                Column.names(extraKeys.stream().map(FocusReport::customName).toList(), FocusCharge::extra));
        return columns;
    }

    private static String customName(Key key) {
        return Stream.of(key.name().split("_")).map(StringUtils::capitalize).collect(joining("", "x_", ""));
    }

    private Amount sumOf(FocusCharge charge) {
        return requireNonNull(sums.get(charge));
    }

    private Column<FocusCharge> startOfDay(String name, UnaryOperator<LocalDate> day) {
        return Column.text(
                name,
                charge -> day.apply(charge.day()).atStartOfDay(zone).toInstant().toString());
    }
}
