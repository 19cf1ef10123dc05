/** The list of protocols. It has its own package so that {@code protocol} does not depend on the vendors' packages. */
@NullMarked
package dev.dialtap.internal.protocol.registry;

import org.jspecify.annotations.NullMarked;
