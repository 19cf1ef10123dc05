/** Turns counts into money. */
@NullMarked
package dev.dialtap.internal.pricing;

import org.jspecify.annotations.NullMarked;
