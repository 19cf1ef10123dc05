package dev.dialtap.cli.report;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.format.Panel;
import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.Tokens;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.usage.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What cached tokens would have cost at their call's own input rate, less what they did cost. Not thread-safe. */
final class CacheSavings {

    private BigDecimal onReads = BigDecimal.ZERO;
    private BigDecimal writePremium = BigDecimal.ZERO;
    private long unratedTokens;

    void add(Entry entry) {
        Tokens tokens = entry.spend().tokens();
        if (tokens == null || entry.repeatsTokens()) {
            return;
        }
        long rated = 0;
        for (Billing.Item item : entry.items()) {
            Quantity kind = Entry.quantityOf(item.kind());
            BigDecimal plainRate = kind != null && isCached(kind) ? plainRate(entry, item, kind) : null;
            if (kind != null && plainRate != null) {
                BigDecimal saved = plainRate.subtract(item.rate()).multiply(BigDecimal.valueOf(item.quantity()));
                if (isWithin(kind, Quantity.CACHE_READ)) {
                    onReads = onReads.add(saved);
                } else {
                    writePremium = writePremium.subtract(saved);
                }
                rated += item.step() == null ? item.quantity() : 0;
            }
        }
        unratedTokens += Math.max(0, tokens.cached() + tokens.cacheWrite() - rated);
    }

    Panel panel() {
        String leftOut = unratedTokens == 0
                ? ""
                : String.format(
                        Locale.ROOT,
                        " %,d cached tokens are left out, since their lines do not have both rates.",
                        unratedTokens);
        return new Panel(
                "What the cache saved",
                Panel.Style.HEADLINE,
                List.of(
                        Panel.Figure.money("Saved on reads", onReads),
                        Panel.Figure.money("Extra paid for writes", writePremium),
                        Panel.Figure.money("Net saving", onReads.subtract(writePremium))),
                "Compared with each call's own rate for uncached input." + leftOut);
    }

    private static @Nullable BigDecimal plainRate(Entry entry, Billing.Item cached, Quantity kind) {
        String plain = requireNonNullElse(kind.modality(), Quantity.INPUT).kind();
        return entry.items().stream()
                .filter(item -> item.kind().equals(plain)
                        && Objects.equals(item.step(), cached.step())
                        && Objects.equals(item.model(), cached.model()))
                .map(Billing.Item::rate)
                .findFirst()
                .orElse(null);
    }

    private static boolean isCached(Quantity kind) {
        return isWithin(kind, Quantity.CACHE_READ) || isWithin(kind, Quantity.CACHE_WRITE);
    }

    private static boolean isWithin(Quantity kind, Quantity whole) {
        return kind == whole || kind.isPartOf(whole);
    }
}
