/** Small helpers that know nothing of calls: a timer, random ids and class lookups. */
@NullMarked
package dev.dialtap.internal.util;

import org.jspecify.annotations.NullMarked;
