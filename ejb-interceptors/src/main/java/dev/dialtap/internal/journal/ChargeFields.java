package dev.dialtap.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.record.Billing;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.usage.BillingMetadata;
import dev.dialtap.internal.usage.Counts;
import dev.dialtap.internal.usage.ModelStep;
import dev.dialtap.internal.usage.Quantity;
import dev.dialtap.internal.usage.UsageFault;
import org.jspecify.annotations.Nullable;

/** The counts and prices among {@link RecordFields}. */
final class ChargeFields {
    private ChargeFields() {}

    static void write(Charges charges, FieldWriter out) {
        writeUsage(charges.usage(), out);
        out.decimal(charges.ownPrice());
        out.decimal(charges.price());
        out.list(charges.descendants(), (descendant, fields) -> {
            fields.text(descendant.model());
            write(descendant.usage(), fields);
        });
        out.flag(charges.partial());
        out.constants(charges.faults());
        Billing billing = charges.billing();
        out.flag(billing != null);
        if (billing != null) {
            write(billing, out);
        }
    }

    static Charges readCharges(FieldReader in) {
        return new Charges(
                readUsage(in),
                in.decimal(),
                in.decimal(),
                in.list(fields -> new Charges.ModelUsage(fields.text(), readCounts(fields))),
                in.flag(),
                in.constants(UsageFault.class),
                in.flag() ? readBilling(in) : null);
    }

    static void writeUsage(@Nullable Counts usage, FieldWriter out) {
        out.flag(usage != null);
        if (usage != null) {
            write(usage, out);
        }
    }

    static @Nullable Counts readUsage(FieldReader in) {
        return in.flag() ? readCounts(in) : null;
    }

    static void write(BillingMetadata billing, FieldWriter out) {
        out.text(billing.serviceTier());
        out.text(billing.region());
        out.text(billing.speed());
        out.decimal(billing.statedCost());
        out.list(billing.steps(), (step, fields) -> {
            fields.text(step.kind());
            fields.text(step.model());
            write(step.counts(), fields);
        });
        out.flag(billing.waived());
        out.flag(billing.provisional());
    }

    static BillingMetadata readBillingMetadata(FieldReader in) {
        return new BillingMetadata(
                in.optional(),
                in.optional(),
                in.optional(),
                in.decimal(),
                in.list(fields -> new ModelStep(fields.text(), fields.optional(), readCounts(fields))),
                in.flag(),
                in.flag());
    }

    private static void write(Counts counts, FieldWriter out) {
        for (Quantity quantity : counts.quantities()) {
            out.constant(quantity);
            out.number(counts.orZero(quantity));
        }
        out.constant(null);
    }

    private static Counts readCounts(FieldReader in) {
        Counts.Builder counts = Counts.builder();
        for (Quantity quantity = in.optionalConstant(Quantity.class);
                quantity != null;
                quantity = in.optionalConstant(Quantity.class)) {
            counts.put(quantity, in.number());
        }
        return counts.build();
    }

    private static void write(Billing billing, FieldWriter out) {
        out.text(billing.currency());
        out.constant(billing.source());
        out.text(billing.catalogId());
        out.text(billing.catalogDate());
        out.decimal(billing.statedCost());
        out.list(billing.items(), (item, fields) -> {
            fields.text(item.kind());
            fields.number(item.quantity());
            fields.decimal(item.rate());
            fields.text(item.step());
            fields.text(item.model());
        });
        out.constant(billing.unpriced());
        out.texts(billing.missing());
    }

    private static Billing readBilling(FieldReader in) {
        return new Billing(
                in.text(),
                in.optionalConstant(Billing.Source.class),
                in.optional(),
                in.optional(),
                in.decimal(),
                in.list(fields -> new Billing.Item(
                        fields.text(),
                        fields.number(),
                        requireNonNull(fields.decimal()),
                        fields.optional(),
                        fields.optional())),
                in.optionalConstant(Billing.Unpriced.class),
                in.texts());
    }
}
