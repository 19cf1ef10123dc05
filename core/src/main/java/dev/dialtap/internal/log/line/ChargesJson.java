package dev.dialtap.internal.log.line;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Relayed;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.body.BodyText;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The entry's token counts and prices, in the chat API's shape whatever API was called. */
final class ChargesJson {
    private static final Counts NO_TOKENS = Counts.of(0, 0);

    private ChargesJson() {}

    static void write(Charges charges, LineGenerator line) throws IOException {
        List<Charges.ModelUsage> descendants = charges.descendants();
        if (charges.usage() != null || charges.price() != null || !descendants.isEmpty()) {
            line.open("token_usage");
            writeTokens(requireNonNullElse(charges.usage(), NO_TOKENS), line);
            line.decimal("deployment_price", charges.ownPrice());
            line.decimal("price", charges.price());
            line.close();
        }
        if (!descendants.isEmpty()) {
            AtomicInteger index = new AtomicInteger();
            line.objects("usage_per_model", descendants, (descendant, object) -> {
                object.number("index", index.getAndIncrement());
                object.string("model", descendant.model());
                writeTokens(descendant.usage(), object);
            });
        }
        Relayed relayed = charges.relayed();
        if (relayed != null) {
            line.open("relay");
            line.constant("usage", relayed.kind());
            InputsJson.writeCounts("unpriced_below", relayed.unpricedBelow(), line);
            line.close();
        }
        if (charges.unpricedDescendants() > 0) {
            line.number("unpriced_descendants", charges.unpricedDescendants());
        }
        line.flag("usage_partial", charges.partial());
        line.texts("usage_invalid", charges.faults(), fault -> BodyText.of(LineGenerator.nameOf(fault)));
    }

    /** DIAL's consumers expect all three counters, and both cache counters or neither. */
    private static void writeTokens(Counts usage, LineGenerator line) throws IOException {
        long prompt = usage.orZero(INPUT);
        long completion = usage.orZero(OUTPUT);
        line.number("completion_tokens", completion);
        line.number("prompt_tokens", prompt);
        line.number("total_tokens", requireNonNullElse(usage.get(TOTAL), prompt + completion));
        if (usage.has(CACHE_READ) || usage.has(CACHE_WRITE)) {
            line.open("prompt_tokens_details");
            line.number("cached_tokens", usage.orZero(CACHE_READ));
            line.number("cache_write_tokens", usage.orZero(CACHE_WRITE));
            line.close();
        }
        Long reasoning = usage.get(REASONING);
        if (reasoning != null) {
            line.open("completion_tokens_details");
            line.number("reasoning_tokens", reasoning);
            line.close();
        }
    }
}
