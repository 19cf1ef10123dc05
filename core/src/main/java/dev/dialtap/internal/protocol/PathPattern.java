package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.json.JsonPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The endings of URL paths, such as <code>/models/*:{generateContent,countTokens}</code>. Braces hold alternatives. A
 * star follows a slash, and stands for a name without one. Every request is matched, so no regular expression is used.
 */
public final class PathPattern {
    private record Ending(@Nullable String beforeName, String rest) {
        static Ending of(String notation) {
            int star = notation.indexOf('*');
            return new Ending(star < 0 ? null : notation.substring(0, star), notation.substring(star + 1));
        }
    }

    private final List<Ending> endings;

    private PathPattern(List<Ending> endings) {
        this.endings = endings;
    }

    public static PathPattern of(String notation) {
        return new PathPattern(JsonPath.alternatives(notation).map(Ending::of).toList());
    }

    /** The name at the star's place; empty for a pattern without a star, and null if the path does not match. */
    public @Nullable String match(String path) {
        for (Ending ending : endings) {
            if (!path.endsWith(ending.rest)) {
                continue;
            }
            if (ending.beforeName == null) {
                return "";
            }
            int to = path.length() - ending.rest.length();
            int from = path.lastIndexOf('/', to - 1) + 1;
            if (from < to && path.startsWith(ending.beforeName, from - ending.beforeName.length())) {
                return path.substring(from, to);
            }
        }
        return null;
    }
}
