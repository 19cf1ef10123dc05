/** Writes lines to the log file or standard output, and rolls the file. */
@NullMarked
package dev.dialtap.internal.export.file;

import org.jspecify.annotations.NullMarked;
