/** Feeds an application's {@code LogShipper} from the log's files, by a cursor that outlives the server. */
@NullMarked
package dev.dialtap.internal.export.ship;

import org.jspecify.annotations.NullMarked;
