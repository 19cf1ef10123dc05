package dev.dialtap.cli.erase;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.dialtap.cli.read.Entry;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Whose entries are erased or exported.
 *
 * @param owns whether an entry is theirs
 * @param isNamedIn whether a line that cannot be parsed may be theirs
 * @param otherLines how many lines have the sought text but are no entries, such as a console's messages or damaged lines
 * @param keptInIds how many entries have the sought text in a member that erasure keeps
 */
public record Subject(Predicate<Entry> owns, Predicate<String> isNamedIn, long otherLines, long keptInIds) {
    /** The entries whose caller ({@code user.id}) or end user ({@code end_user.id}) has this id. */
    public static Subject user(String id) {
        return withId(id, owner -> List.of(owner.user(), owner.endUser()));
    }

    public static Subject project(String id) {
        return withId(id, owner -> List.of(owner.project()));
    }

    /** A session's calls and their descendants. A child has no session id, but may repeat its parent's prompt. */
    public static Subject session(String id, Logs logs) throws IOException {
        Subject own = withId(id, owner -> List.of(owner.session()));
        Set<Entry.Lineage> below = Descendants.of(own.owns, logs);
        return new Subject(own.owns.or(entry -> below.contains(entry.lineage())), own.isNamedIn, 0, 0);
    }

    private static Subject withId(String id, Function<Entry.Owner, List<String>> idsOf) {
        String stripped = requireUsable(id).strip();
        String quoted = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(stripped)) + '"';
        return new Subject(
                entry -> idsOf.apply(entry.owner()).stream()
                        .anyMatch(logged -> logged.equals(id) || logged.equals(stripped)),
                line -> line.contains(quoted),
                0,
                0);
    }

    /** Rejects text that is blank or garbled, as from an unset shell variable or a terminal without UTF-8. */
    static String requireUsable(String typed) {
        if (typed.isBlank()) {
            throw new IllegalArgumentException("The id or text is empty, and would match other people's calls.");
        }
        if (typed.contains("\uFFFD")) {
            throw new IllegalArgumentException(
                    "Java could not decode the id or text. Set LC_ALL=C.UTF-8, and run the command again.");
        }
        return typed;
    }
}
