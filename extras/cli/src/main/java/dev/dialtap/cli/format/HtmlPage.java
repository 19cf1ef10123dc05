package dev.dialtap.cli.format;

import java.util.List;

/** What {@code report.html.mustache} shows. The template escapes every text. */
public record HtmlPage(
        String coverage,
        List<String> warnings,
        List<Figure> headline,
        Chart chart,
        String spendersBy,
        List<Bar> spenders,
        List<Figure> cache,
        long unratedCacheTokens,
        Table table) {

    /** An amount, rounded for reading and exact beside it. */
    public record Figure(String label, String rounded, String exact) {}

    /** A bar, whose length is a percentage of the longest. */
    public record Bar(Figure figure, String percent) {}

    public record Chart(String unit, List<Bar> bars, String first, String last, String peak) {}

    public record Row(List<String> names, List<String> figures) {}

    public record Table(Row head, List<Row> rows, Row total, int rowsLeftOut) {}
}
