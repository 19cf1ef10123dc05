/**
 * Holds only the interceptor, whose class name is in users' {@code beans.xml}. Its helpers are in {@code internal.cdi}.
 */
@NullMarked
package dev.dialtap.cdi;

import org.jspecify.annotations.NullMarked;
