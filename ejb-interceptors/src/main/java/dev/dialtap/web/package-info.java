/** Holds only the listener, whose class name is in users' {@code web.xml}. Its filters are in {@code internal.web}. */
@NullMarked
package dev.dialtap.web;

import org.jspecify.annotations.NullMarked;
