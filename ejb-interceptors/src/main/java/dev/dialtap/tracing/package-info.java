/** Span attributes, the log record and the metrics of a call, through the OpenTelemetry API. */
@NullMarked
package dev.dialtap.tracing;

import org.jspecify.annotations.NullMarked;
