package dev.dialtap.internal.settings;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One deployment's exact rates per token. A rate that is not set is null. */
public record Price(
        @Nullable BigDecimal prompt,
        @Nullable BigDecimal completion,
        @Nullable BigDecimal cacheRead,
        @Nullable BigDecimal cacheWrite) {}
