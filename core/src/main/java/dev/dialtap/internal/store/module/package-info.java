/** Opens a web module's store, and wires up its call trees and background jobs. */
@NullMarked
package dev.dialtap.internal.store.module;

import org.jspecify.annotations.NullMarked;
