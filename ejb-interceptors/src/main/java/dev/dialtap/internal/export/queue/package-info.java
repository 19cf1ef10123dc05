/** One destination's queue, and the task that drains it. */
@NullMarked
package dev.dialtap.internal.export.queue;

import org.jspecify.annotations.NullMarked;
