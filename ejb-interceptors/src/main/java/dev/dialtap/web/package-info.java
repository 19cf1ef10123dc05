/** The released name of the listener. Its filters are in {@code internal.web}. */
@NullMarked
package dev.dialtap.web;

import org.jspecify.annotations.NullMarked;
