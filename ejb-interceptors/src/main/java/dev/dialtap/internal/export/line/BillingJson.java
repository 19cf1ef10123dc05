package dev.dialtap.internal.export.line;

import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.record.Billing;
import dev.dialtap.internal.record.CallRecord;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The members that explain an entry's price: which model answered, and the bill item by item. */
final class BillingJson {
    /** These names come from upstreams and callers. */
    private static final int MAX_NAME_BYTES = 256;

    private BillingJson() {}

    static void write(CallRecord entry, LineGenerator line) throws IOException {
        writeName("model", entry.answer().model(), line);
        writeName("response_id", entry.answer().id(), line);
        writeName("service_tier", entry.answer().billing().serviceTier(), line);
        writeName("upstream_request_id", entry.upstream().requestId(), line);
        Billing billing = entry.charges().billing();
        if (billing == null) {
            return;
        }
        line.open("billing");
        line.string("currency", billing.currency());
        line.string("source", lowerCase(billing.source()));
        writeName("catalog_id", billing.catalogId(), line);
        line.string("catalog_date", billing.catalogDate());
        line.decimal("stated_cost", billing.statedCost());
        line.openArray("items");
        for (Billing.Item item : billing.items()) {
            writeItem(item, line);
        }
        line.closeArray();
        line.string("unpriced", lowerCase(billing.unpriced()));
        if (!billing.missing().isEmpty()) {
            line.openArray("missing");
            for (String what : billing.missing()) {
                line.element(bounded(what));
            }
            line.closeArray();
        }
        line.close();
    }

    private static void writeItem(Billing.Item item, LineGenerator line) throws IOException {
        line.openElement();
        line.string("kind", item.kind());
        line.string("step", item.step());
        writeName("model", item.model(), line);
        line.number("quantity", item.quantity());
        line.decimal("rate", item.rate());
        line.decimal("amount", item.amount());
        line.close();
    }

    private static void writeName(String member, @Nullable String name, LineGenerator line) throws IOException {
        // No character takes more than three bytes.
        if (name != null && name.length() > MAX_NAME_BYTES / 3) {
            line.text(member, bounded(name));
        } else {
            line.string(member, name);
        }
    }

    private static BodyText bounded(String name) {
        BodyText text = BodyText.of(name);
        return text.length() <= MAX_NAME_BYTES ? text : BodyText.cutAt(text.bytes(), MAX_NAME_BYTES);
    }

    private static @Nullable String lowerCase(@Nullable Enum<?> constant) {
        return constant == null ? null : constant.name().toLowerCase(Locale.ROOT);
    }
}
