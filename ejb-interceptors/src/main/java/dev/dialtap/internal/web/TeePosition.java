package dev.dialtap.internal.web;

/** Where in the filter chain a body is seen. A body that passes both places is read at the servlet's. */
enum TeePosition {
    /** Between the container and the application's filters. */
    CONTAINER,
    /** Between a filter's own wrapper and the servlet. */
    SERVLET
}
