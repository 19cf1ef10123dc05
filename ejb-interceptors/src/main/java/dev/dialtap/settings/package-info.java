/** Immutable, validated settings, read once for each web module. */
@NullMarked
package dev.dialtap.settings;

import org.jspecify.annotations.NullMarked;
