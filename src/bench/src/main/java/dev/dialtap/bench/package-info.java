/** Drives the benchmark from a process of its own. */
@NullMarked
package dev.dialtap.bench;

import org.jspecify.annotations.NullMarked;
