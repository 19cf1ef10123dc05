/** Rewrites log files without someone's bodies, claims and headers. */
@NullMarked
package dev.dialtap.cli.erase;

import org.jspecify.annotations.NullMarked;
