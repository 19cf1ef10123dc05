/** Passes entries to an application's {@code AnalyticsSink}. */
@NullMarked
package dev.dialtap.internal.export.sink;

import org.jspecify.annotations.NullMarked;
