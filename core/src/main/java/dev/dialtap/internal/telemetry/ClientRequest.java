package dev.dialtap.internal.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * What tracing needs to know of an outbound request, beyond its record.
 *
 * @param host null unless the settings allow naming the upstream in telemetry
 */
public record ClientRequest(@Nullable String host, int port, ChunkIntervals chunks) {}
