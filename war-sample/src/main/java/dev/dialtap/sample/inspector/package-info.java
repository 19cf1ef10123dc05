/** The inspector page, its data endpoints and the buffer of recent entries. */
@NullMarked
package dev.dialtap.sample.inspector;

import org.jspecify.annotations.NullMarked;
