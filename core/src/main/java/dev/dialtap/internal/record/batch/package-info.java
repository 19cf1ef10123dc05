/** Captures the status and results of calls to batch APIs, and turns a batch and its results into entries. */
@NullMarked
package dev.dialtap.internal.record.batch;

import org.jspecify.annotations.NullMarked;
