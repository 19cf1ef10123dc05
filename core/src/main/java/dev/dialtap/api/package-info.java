/** DialTap's public API. Every other package is internal. */
@NullMarked
package dev.dialtap.api;

import org.jspecify.annotations.NullMarked;
