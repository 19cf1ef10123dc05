package dev.dialtap.usage;

import dev.dialtap.call.Bodies;
import dev.dialtap.call.Entry;

/** The large part of a stored job: the creating call's entry, filtered and masked, and its ties to its call tree. */
record JobEntry(Entry entry, Standing standing) {
    JobEntry withoutBodies() {
        return entry.bodies() instanceof Bodies.Kept
                ? new JobEntry(entry.withBodies(Bodies.Omitted.BUDGET), standing)
                : this;
    }
}
