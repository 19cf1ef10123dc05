package dev.dialtap.cli.format;

import java.util.Locale;

/** The forms of a report. */
public enum Format {
    TABLE,
    CSV,
    JSON,
    FOCUS,
    HTML;

    public Report open(Layout layout) {
        return switch (this) {
            case TABLE -> new TableReport(layout);
            case CSV -> new CsvReport(layout);
            case JSON -> new JsonReport(layout);
            case FOCUS -> new FocusReport(layout);
            case HTML -> new HtmlReport(layout);
        };
    }

    /** Whether it reads the items of each call's bill. */
    public boolean needsItems() {
        return this == FOCUS || this == HTML;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
