/** Writes a report. */
@NullMarked
package dev.dialtap.cli.format;

import org.jspecify.annotations.NullMarked;
