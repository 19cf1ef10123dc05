/** Adds entries up. */
@NullMarked
package dev.dialtap.cli.report;

import org.jspecify.annotations.NullMarked;
