/** The interceptor, the injectable parts of the API, and the wiring and lifetime of everything behind them. */
@NullMarked
package dev.dialtap.cdi;

import org.jspecify.annotations.NullMarked;
