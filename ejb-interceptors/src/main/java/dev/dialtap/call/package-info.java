/** The life of one call: open, observe, finish exactly once, and hand on an immutable result. */
@NullMarked
package dev.dialtap.call;

import org.jspecify.annotations.NullMarked;
