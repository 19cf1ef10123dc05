/** The interfaces of the store for call trees and jobs, and the encoding of its records. */
@NullMarked
package dev.dialtap.internal.store;

import org.jspecify.annotations.NullMarked;
