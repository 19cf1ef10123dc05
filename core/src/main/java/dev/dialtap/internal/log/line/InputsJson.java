package dev.dialtap.internal.log.line;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.REASONING;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;

import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes {@code billing.inputs}: the pricing inputs that no other member has, for {@code reprice} to read. */
final class InputsJson {
    /**
     * The counts that are written even if 0, since a price's decision tree can tell 0 from absent. For other counts the
     * difference changes no price.
     */
    private static final Set<Quantity> WITH_ZERO = EnumSet.of(
            TOTAL, INPUT, OUTPUT, CACHE_READ, CACHE_WRITE, Quantity.CACHE_WRITE_1H, REASONING, INPUT_CHARACTER);

    private static final Map<String, LlmProtocol> APIS =
            KnownProtocols.ALL.all().stream().collect(Collectors.toUnmodifiableMap(LlmProtocol::name, api -> api));

    private InputsJson() {}

    static void write(CallRecord entry, LineGenerator line) throws IOException {
        BillingMetadata terms = entry.answer().billing();
        UsageNotes notes = terms.notes();
        line.open("inputs");
        writeCounts("counts", entry.charges().usage(), line);
        writeCounts("tool_input", notes.toolInput().known().isEmpty() ? null : notes.toolInput(), line);
        if (notes.compactionInput() != 0) {
            line.number("compaction_input", notes.compactionInput());
        }
        line.map("unknown", notes.unknown(), LineGenerator::decimal);
        if (!terms.steps().isEmpty()) {
            line.objects("steps", terms.steps(), InputsJson::writeStep);
        }
        BillingJson.writeName("inference_geo", terms.region(), line);
        writeApi(entry.llm(), line);
        for (Sign sign : notes.signs()) {
            line.flag(LineGenerator.nameOf(sign), true);
        }
        line.flag("waived", terms.waived());
        line.flag("provisional", terms.provisional());
        PriceInput call = entry.priceInput();
        Counts priced = entry.charges().usageWithUnpricedBelow();
        line.flag("broken_stream", call.isBrokenStream(priced));
        line.flag("not_from_answer", call.api().isLlm() && !call.isFromResponse(priced));
        line.close();
    }

    static void writeCounts(String member, @Nullable Counts counts, LineGenerator line) throws IOException {
        if (counts == null) {
            return;
        }
        boolean hasTokens = counts.has(INPUT) || counts.has(OUTPUT);
        line.open(member);
        for (Quantity quantity : counts.quantities()) {
            if (counts.orZero(quantity) != 0 || !hasTokens || WITH_ZERO.contains(quantity)) {
                line.number(quantity.kind(), counts.orZero(quantity));
            }
        }
        line.close();
    }

    private static void writeStep(ModelStep step, LineGenerator line) throws IOException {
        line.string("step", step.kind());
        BillingJson.writeName("model", step.model(), line);
        writeCounts("counts", step.counts(), line);
    }

    /**
     * Writes the vendor and the operation only if they differ from the API's defaults, as they can for a rerank call.
     */
    private static void writeApi(@Nullable LlmCall llm, LineGenerator line) throws IOException {
        LlmProtocol usual = llm == null ? null : APIS.get(llm.api());
        if (llm != null && (usual == null || !Objects.equals(llm.vendor(), usual.vendor()))) {
            line.string("vendor", llm.vendor());
        }
        if (llm != null && (usual == null || !llm.operation().equals(usual.operation()))) {
            line.string("operation", llm.operation());
        }
    }
}
