package dev.dialtap.internal.record;

import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.Route;
import org.jspecify.annotations.Nullable;

/**
 * What a call asks for, as far as that is known.
 *
 * @param route null for a call that is no LLM call
 */
public record Question(@Nullable Route route, @Nullable String sessionId, RequestParameters request) {}
