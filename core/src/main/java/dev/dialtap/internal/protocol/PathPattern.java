package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.json.JsonPath;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for the end of a URL path, such as <code>/models/*:{generateContent,countTokens}</code>. Braces hold
 * alternatives. A star must follow a slash, and matches a name that has no slash. Regular expressions are avoided for
 * speed, since every request is matched.
 */
public final class PathPattern {
    private record Ending(@Nullable String beforeName, String rest) {
        static Ending of(String notation) {
            int star = notation.indexOf('*');
            return new Ending(star < 0 ? null : notation.substring(0, star), notation.substring(star + 1));
        }
    }

    private final Ending[] endings;
    /** A bit mask of the characters (modulo 64) that a match can end in. It rules out most paths with one test. */
    private final long lastCharacters;

    private PathPattern(Ending[] endings) {
        this.endings = endings;
        lastCharacters = Stream.of(endings)
                .mapToLong(ending -> lastCharacter(ending.rest))
                .reduce(0, (a, b) -> a | b);
    }

    public static PathPattern of(String notation) {
        return new PathPattern(JsonPath.alternatives(notation).map(Ending::of).toArray(Ending[]::new));
    }

    /** The name that the star matched; empty for a pattern without a star, and null if the path does not match. */
    public @Nullable String match(String path) {
        if ((lastCharacters & lastCharacter(path)) == 0) {
            return null;
        }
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

    /** The bit of the text's last character. An empty text gets all bits, since a final star matches any character. */
    private static long lastCharacter(String text) {
        return text.isEmpty() ? -1 : 1L << text.charAt(text.length() - 1);
    }
}
