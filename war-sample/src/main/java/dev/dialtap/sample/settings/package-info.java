/** The gateway's validated settings, read once. */
@NullMarked
package dev.dialtap.sample.settings;

import org.jspecify.annotations.NullMarked;
