/** Captured bodies: buffers, the byte budget, content decoding and body filters. */
@NullMarked
package dev.dialtap.internal.body;

import org.jspecify.annotations.NullMarked;
