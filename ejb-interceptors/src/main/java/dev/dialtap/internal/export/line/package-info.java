/** Encodes a record as one line of JSON. */
@NullMarked
package dev.dialtap.internal.export.line;

import org.jspecify.annotations.NullMarked;
