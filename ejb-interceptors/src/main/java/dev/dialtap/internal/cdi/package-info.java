/** Adapters to CDI and to managed executors: the injectable beans and the extensions. */
@NullMarked
package dev.dialtap.internal.cdi;

import org.jspecify.annotations.NullMarked;
