package dev.dialtap.cli.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command's result, before it is given a format.
 *
 * @param summary what the figures cover, in a sentence or two
 * @param warnings what the reader must know before trusting the figures
 * @param facts the members that only JSON has
 * @param panels the headline figures and charts that only the page has
 * @param tables at least one; CSV has only the first
 */
public record Document(
        String title,
        String summary,
        List<String> warnings,
        List<Fact> facts,
        List<Panel> panels,
        List<Table<?>> tables) {
    /**
     * A member of the JSON output. A number is written as a number, null is omitted, and anything else becomes a
     * string.
     */
    public record Fact(String name, @Nullable Object value) {}
}
