package dev.dialtap.internal.tree;

import dev.dialtap.internal.store.TreePosition;

/**
 * What an ended call still has to do with its call tree. A background job takes it along into the store.
 *
 * @param below what its descendants in the process reported
 * @param collects whether other descendants report to it through the store
 * @param carried what it passes to the ancestors in the store, beyond its own share
 */
public record PendingRollup(TreePosition position, Rollup below, boolean collects, Rollup carried) {}
