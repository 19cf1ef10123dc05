/** Finds log files and reads their entries, on all cores and without holding a body. */
@NullMarked
package dev.dialtap.cli.read;

import org.jspecify.annotations.NullMarked;
