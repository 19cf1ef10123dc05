package dev.dialtap.internal.store.tree;

import dev.dialtap.internal.billing.Answers;
import dev.dialtap.internal.store.TreePosition;
import java.util.ArrayList;

/**
 * A finished call's pending roll-up: the report to send and the children to wait for. A background job stores it.
 *
 * @param below what its descendants in the process reported
 * @param collects whether other descendants report to it through the store
 * @param carried an extra report for its ancestors in the store: the sum of children that began before it joined its
 *     parent, or a mark that the total is partial
 */
public record PendingRollup(TreePosition position, Rollup below, boolean collects, Rollup carried) {
    /** The roll-up of a call outside any tree. */
    public static PendingRollup none() {
        return new PendingRollup(TreePosition.root(), Rollup.NONE, false, Rollup.NONE);
    }

    /** The usage that the call's descendants had reported when the job was stored. */
    public Answers answers() {
        return new Answers(below.stored().answers(), below.partial(), collects, new ArrayList<>());
    }
}
