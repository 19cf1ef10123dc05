/** A web module's log: the body budget, and a queue for the file and for each sink. */
@NullMarked
package dev.dialtap.internal.export;

import org.jspecify.annotations.NullMarked;
