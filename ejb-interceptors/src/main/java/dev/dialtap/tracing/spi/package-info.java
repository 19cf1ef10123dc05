/** The SDK's entry point, alone in its package so that {@link dev.dialtap.tracing.ProviderSwitch} can hide it. */
@NullMarked
package dev.dialtap.tracing.spi;

import org.jspecify.annotations.NullMarked;
