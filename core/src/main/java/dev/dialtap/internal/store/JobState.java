package dev.dialtap.internal.store;

/**
 * A background job's state, from its creation until its entry is written. The store knows only {@link #PENDING} and
 * {@link #WRITTEN}. The other states apply to the copy that the job's creator keeps in its journal.
 */
public enum JobState {
    /** The job is on its way to the store, so a lookup that misses it proves nothing. */
    SENDING,
    /** The store is known not to have the job. */
    UNSENT,
    /** The store may have the job: its answer was lost, or the copy is from an earlier run. */
    IN_DOUBT,
    /** The store has the job, whose entry is yet to be written. */
    PENDING,
    /** The job's entry is written. The store keeps only the job's head, without its record. */
    WRITTEN
}
