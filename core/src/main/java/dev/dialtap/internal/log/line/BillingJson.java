package dev.dialtap.internal.log.line;

import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The members that explain an entry's price: which model answered, and the bill item by item. */
final class BillingJson {
    /** The limit on names, which upstreams and callers choose and could make any length. */
    private static final int MAX_NAME_BYTES = 256;

    private BillingJson() {}

    static void write(CallRecord entry, LineGenerator line) throws IOException {
        LlmCall llm = entry.llm();
        BillingMetadata terms = entry.answer().billing();
        Billing billing = entry.charges().billing();
        Billing.Seller seller = billing == null ? null : billing.seller();
        line.string("api", llm == null ? null : llm.api());
        writeName("provider", seller == null ? null : seller.provider(), line);
        writeName("region", regionOf(seller, terms), line);
        writeName("vendor_project", terms.project(), line);
        String asked = llm == null || billing == null ? null : llm.request().model();
        writeName("request_model", Objects.equals(asked, entry.deployment()) ? null : asked, line);
        writeName("model", entry.answer().model(), line);
        writeName("response_id", entry.answer().id(), line);
        writeName("service_tier", terms.serviceTier(), line);
        writeName("speed", terms.speed(), line);
        writeName("upstream_request_id", entry.upstream().requestId(), line);
        if (billing == null) {
            return;
        }
        line.open("billing");
        line.string("currency", billing.currency());
        line.constant("source", billing.source());
        writeName("catalog_id", billing.catalogId(), line);
        line.string("catalog_date", billing.catalogDate());
        line.decimal("stated_cost", billing.statedCost());
        line.decimal("discount", billing.discount());
        line.objects("items", billing.items(), BillingJson::writeItem);
        line.constant("unpriced", billing.unpriced());
        line.texts("missing", billing.missing(), BillingJson::bounded);
        InputsJson.write(entry, line);
        line.close();
    }

    private static @Nullable String regionOf(Billing.@Nullable Seller seller, BillingMetadata terms) {
        if (seller != null && seller.region() != null) {
            return seller.region();
        }
        return "not_available".equals(terms.region()) ? null : terms.region();
    }

    private static void writeItem(Billing.Item item, LineGenerator line) throws IOException {
        line.string("kind", item.kind());
        line.string("step", item.step());
        writeName("model", item.model(), line);
        line.number("quantity", item.quantity());
        line.decimal("rate", item.rate());
        line.decimal("amount", item.amount());
    }

    static void writeName(String member, @Nullable String name, LineGenerator line) throws IOException {
        // A char takes at most three bytes in UTF-8, so a shorter name needs no measuring.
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
}
