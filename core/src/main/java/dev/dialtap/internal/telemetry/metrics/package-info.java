/** DialTap's own counters and gauges, and throttled warnings about its failures. */
@NullMarked
package dev.dialtap.internal.telemetry.metrics;

import org.jspecify.annotations.NullMarked;
