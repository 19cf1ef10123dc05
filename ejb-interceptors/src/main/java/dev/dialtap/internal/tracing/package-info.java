/** Spans, log records and histograms through OpenTelemetry. */
@NullMarked
package dev.dialtap.internal.tracing;

import org.jspecify.annotations.NullMarked;
