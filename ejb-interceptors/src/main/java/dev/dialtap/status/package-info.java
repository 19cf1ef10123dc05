/** What the module says about itself: its counts and its own faults. */
@NullMarked
package dev.dialtap.status;

import org.jspecify.annotations.NullMarked;
