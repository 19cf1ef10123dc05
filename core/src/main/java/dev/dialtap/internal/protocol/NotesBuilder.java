package dev.dialtap.internal.protocol;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import dev.dialtap.internal.protocol.json.Json;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Collects the {@link UsageNotes} of a request or a response. Noting the same thing twice changes nothing. */
public final class NotesBuilder {
    private static final int MAX_UNKNOWN = 16;
    // Names come from the wire and are logged even where bodies are not, so only identifiers are accepted.
    private static final Pattern NAME = Pattern.compile("[\\w.:-]{1,96}");
    private static final String OTHER = "_OTHER";

    private final Set<Sign> signs = EnumSet.noneOf(Sign.class);
    private final Map<String, BigDecimal> unknown = new TreeMap<>();
    private Counts toolInput = Counts.NONE;
    private long compactionInput;

    public void sign(Sign sign, boolean holds) {
        if (holds) {
            signs.add(sign);
        } else {
            signs.remove(sign);
        }
    }

    public void toolInput(Counts tokens) {
        toolInput = tokens;
    }

    public void compactionInput(long tokens) {
        compactionInput = tokens;
    }

    /** Notes a count that may be billed and has no {@code Quantity}. A count of 0 is ignored. */
    public void unknown(String name, long count) {
        unknown(name, BigDecimal.valueOf(count));
    }

    /** Notes a fee that no answer reports a count for, if the member that implies the fee is not blank. */
    public void unknownIfPresent(String name, Json member) {
        unknown(name, member.isBlank() ? 0 : 1);
    }

    void unknown(String name, BigDecimal count) {
        if (count.signum() != 0) {
            boolean fits = unknown.containsKey(name)
                    || (unknown.size() < MAX_UNKNOWN - 1 && NAME.matcher(name).matches());
            unknown.put(fits ? name : OTHER, fits && BillingBuilder.isCost(count.abs()) ? count : BigDecimal.ONE);
        }
    }

    UsageNotes build() {
        return signs.isEmpty() && unknown.isEmpty() && toolInput.known().isEmpty() && compactionInput == 0
                ? UsageNotes.NONE
                : new UsageNotes(EnumSet.copyOf(signs), toolInput, compactionInput, new TreeMap<>(unknown));
    }
}
