package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.Entry;
import java.util.Set;

/**
 * Whose entries are erased.
 *
 * @param below the calls that are theirs without having the id
 */
public record Subject(Kind kind, String id, Set<Entry.Lineage> below) {
    public enum Kind {
        /** The caller, or the end user that the request names. */
        USER,
        SESSION,
        PROJECT
    }

    /** Throws {@link IllegalArgumentException} for a blank id, which is what an unset shell variable gives. */
    public Subject {
        if (id.isBlank()) {
            throw new IllegalArgumentException("The id to erase is empty, and would match every call without one.");
        }
    }

    public Subject(Kind kind, String id) {
        this(kind, id, Set.of());
    }

    public boolean owns(Entry entry) {
        Entry.Owner owner = entry.owner();
        return switch (kind) {
            case USER -> is(owner.user()) || is(owner.endUser());
            case SESSION -> is(owner.session()) || below.contains(entry.lineage());
            case PROJECT -> is(owner.project());
        };
    }

    private boolean is(String logged) {
        return logged.equals(id) || logged.equals(id.strip());
    }
}
