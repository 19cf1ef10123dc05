package dev.dialtap.internal.protocol;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.UsageFault;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonString;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the counts of one response. An unusable count reads as null, and {@link #faults} gives the reason. */
public final class CountReader {

    private static final BigDecimal MAX = BigDecimal.valueOf(Counts.MAX);
    // Protocol buffers write a 64-bit number as a string.
    private static final Pattern QUOTED_NUMBER = Pattern.compile("-?\\d{1,40}(\\.\\d{1,20})?");

    private final Set<UsageFault> faults = EnumSet.noneOf(UsageFault.class);

    /** The first usable count among an object's members of these names. */
    public @Nullable Long read(Json object, String... names) {
        for (String name : names) {
            Json value = object.get(name);
            Long count = value.isBlank() ? null : read(value);
            if (count != null) {
                return count;
            }
        }
        return null;
    }

    /** The count in a header's value, or null if the header is absent or unusable. */
    public @Nullable Long read(@Nullable String header) {
        return header == null || header.isBlank() ? null : read(JsonString.escaping(header.strip()));
    }

    public Set<UsageFault> faults() {
        return faults;
    }

    /** A number, quoted or not. */
    static @Nullable BigDecimal numberOf(Json value) {
        String quoted = value.text();
        return quoted != null && QUOTED_NUMBER.matcher(quoted).matches() ? new BigDecimal(quoted) : value.number();
    }

    private @Nullable Long read(Json value) {
        BigDecimal number = numberOf(value);
        if (number == null) {
            faults.add(UsageFault.NOT_A_NUMBER);
        } else if (number.signum() < 0) {
            faults.add(UsageFault.NEGATIVE);
        } else if (number.compareTo(MAX) > 0) {
            faults.add(UsageFault.TOO_LARGE);
        } else if (number.stripTrailingZeros().scale() > 0) {
            faults.add(UsageFault.FRACTIONAL);
        } else {
            return number.longValue();
        }
        return null;
    }
}
