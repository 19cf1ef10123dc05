/** The commands and their options. */
@NullMarked
package dev.dialtap.cli;

import org.jspecify.annotations.NullMarked;
