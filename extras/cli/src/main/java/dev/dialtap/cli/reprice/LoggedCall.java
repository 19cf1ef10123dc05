package dev.dialtap.cli.reprice;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.PriceInputs;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Price;
import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageFault;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rebuilds a call's pricing input from its log line. */
final class LoggedCall {
    /** A sentinel for the response's counts, used when the line says only that they differed from the call's usage. */
    private static final Counts OTHER_COUNTS = Counts.NONE.with(TOTAL, -1L);

    private LoggedCall() {}

    /** @param price the deployment's new price */
    static Charges charges(Entry entry, PriceInputs inputs, Price price) {
        Counts usage = price.isPerCharacter() ? withCharacters(entry, inputs.counts()) : inputs.counts();
        Set<UsageFault> faults = entry.spend().invalid() ? Set.of(UsageFault.CONTRADICTORY) : Set.of();
        return new Charges(usage, faults, entry.terms().relayed(), null, null, Charges.Total.NONE);
    }

    static PriceInput input(Entry entry, PriceInputs inputs, Charges charges) {
        Entry.Terms terms = entry.terms();
        if (terms.api().isEmpty()) {
            return input(
                    entry,
                    PriceInput.Api.NONE,
                    new PriceInput.Response(null, null, null, BillingMetadata.NONE, PriceInput.StreamEnd.WHOLE, false));
        }
        Optional<LlmProtocol> usual = KnownProtocols.ALL.named(terms.api());
        PriceInput.Api api = new PriceInput.Api(
                terms.api(),
                inputs.endpoint().vendor() != null
                        ? inputs.endpoint().vendor()
                        : usual.map(LlmProtocol::vendor).orElse(null),
                requireNonNullElse(
                        inputs.endpoint().operation(),
                        usual.map(LlmProtocol::operation).orElse("")),
                orNull(terms.requestModel().isEmpty() ? entry.deployment() : terms.requestModel()),
                false);

        Set<String> flags = inputs.flags();
        BillingMetadata stated = new BillingMetadata(
                new BillingMetadata.Service(
                        orNull(entry.exchange().serviceTier()), inputs.inferenceGeo(), orNull(terms.speed())),
                new BillingMetadata.Statement(
                        entry.billing().statedCost(),
                        inputs.steps(),
                        flags.contains("waived"),
                        flags.contains("provisional")),
                inputs.notes(),
                null,
                null);
        return input(
                entry,
                api,
                new PriceInput.Response(
                        null,
                        orNull(entry.model()),
                        flags.contains("not_from_answer") ? OTHER_COUNTS : charges.usageWithUnpricedBelow(),
                        stated,
                        flags.contains("broken_stream") ? PriceInput.StreamEnd.BROKEN : PriceInput.StreamEnd.WHOLE,
                        entry.exchange().failed()));
    }

    static PriceInput input(Entry entry, PriceInput.Api api, PriceInput.Response response) {
        return new PriceInput(
                new PriceInput.Target(
                        orNull(entry.deployment()), orNull(entry.exchange().upstreamUri()), entry.time(), null),
                api,
                response,
                api.isLlm() ? PriceInput.Activity.WORKED : PriceInput.Activity.NONE,
                PriceInput.Position.NONE,
                () -> Counts.NONE);
    }

    static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    /** Adds the character counts from the billed items, the only place where a line has them. */
    private static @Nullable Counts withCharacters(Entry entry, @Nullable Counts usage) {
        Counts characters = Counts.NONE;
        for (Billing.Item item : entry.items()) {
            for (Quantity quantity : List.of(INPUT_CHARACTER, OUTPUT_CHARACTER)) {
                if (item.kind().equals(quantity.kind())) {
                    characters = characters.with(quantity, item.quantity());
                }
            }
        }
        return characters.known().isEmpty()
                ? usage
                : characters.with(INPUT_CHARACTER, characters.orZero(INPUT_CHARACTER));
    }
}
