/** The public API for outbound calls, and its adapters for the Jakarta REST client and the JDK client. */
@NullMarked
package dev.dialtap.internal.outbound;

import org.jspecify.annotations.NullMarked;
