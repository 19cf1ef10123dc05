/** Logs the model calls that an application makes through anthropic-java. */
@NullMarked
package dev.dialtap.anthropic;

import org.jspecify.annotations.NullMarked;
