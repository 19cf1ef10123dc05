/** Prices a logged call anew, with the module's own pricing. */
@NullMarked
package dev.dialtap.cli.reprice;

import org.jspecify.annotations.NullMarked;
