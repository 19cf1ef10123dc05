/** The released name of the interceptor. Its helpers are in {@code internal.cdi}. */
@NullMarked
package dev.dialtap.cdi;

import org.jspecify.annotations.NullMarked;
