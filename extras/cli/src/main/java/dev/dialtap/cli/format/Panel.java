package dev.dialtap.cli.format;

import java.math.BigDecimal;
import java.util.List;

/**
 * A section of the HTML page, above its tables.
 *
 * @param note a sentence below the figures; empty for none
 */
public record Panel(String title, Style style, List<Figure> figures, String note) {
    public enum Style {
        /** Large figures side by side. */
        HEADLINE,
        /** A bar chart over time, with its figures listed below. */
        TIMELINE,
        /** A list with a horizontal bar for each figure. */
        RANKING
    }

    /** A labelled value. The remark is a warning that a ranking shows below it, or is empty. */
    public record Figure(String label, Column.Kind kind, Cell value, String remark) {
        public static Figure money(String label, BigDecimal amount) {
            return new Figure(label, Column.Kind.MONEY, Cell.of(amount), "");
        }

        public static Figure count(String label, long count) {
            return new Figure(label, Column.Kind.NUMBER, Cell.of(count), "");
        }
    }
}
