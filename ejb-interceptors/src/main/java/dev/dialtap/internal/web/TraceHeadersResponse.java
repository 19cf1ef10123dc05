package dev.dialtap.internal.web;

import dev.dialtap.internal.telemetry.CallSpan;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the trace headers to a response. They survive a reset, and are added to the application's own
 * {@code Access-Control-Expose-Headers}.
 */
final class TraceHeadersResponse extends HttpServletResponseWrapper {
    private static final String TRACEPARENT = "traceparent";
    private static final String TRACE_ID = "X-DIAL-TRACE-ID";
    private static final String SPAN_ID = "X-DIAL-SPAN-ID";
    private static final List<String> OURS = List.of(TRACEPARENT, TRACE_ID, SPAN_ID);
    private static final String EXPOSE = "Access-Control-Expose-Headers";
    private static final String OURS_EXPOSED = String.join(", ", OURS);

    // Null until the request has a span; until then the response is left alone.
    private CallSpan.@Nullable Ids ids;
    // The application's own value of Access-Control-Expose-Headers.
    private @Nullable String exposed;

    TraceHeadersResponse(HttpServletResponse response) {
        super(response);
    }

    boolean hasIds() {
        return ids != null;
    }

    void add(CallSpan.Ids ids) {
        exposed = containsHeader(EXPOSE) ? String.join(", ", getHeaders(EXPOSE)) : null;
        this.ids = ids;
        apply(ids);
    }

    @Override
    public void setHeader(String name, @Nullable String value) {
        if (isExposeHeader(name)) {
            exposed = value;
            applyExposed();
        } else if (ids == null || !isOurs(name)) {
            super.setHeader(name, value);
        }
    }

    @Override
    public void addHeader(String name, @Nullable String value) {
        if (isExposeHeader(name) && value != null) {
            setHeader(name, exposed == null ? value : exposed + ", " + value);
        } else if (ids == null || !isOurs(name)) {
            super.addHeader(name, value);
        }
    }

    /** Hides DialTap's own expose header, so that a CORS filter that checks for the header still sets its own. */
    @Override
    public boolean containsHeader(String name) {
        return isExposeHeader(name) ? exposed != null : super.containsHeader(name);
    }

    @Override
    public @Nullable String getHeader(String name) {
        return isExposeHeader(name) ? exposed : super.getHeader(name);
    }

    @Override
    public void reset() {
        super.reset();
        exposed = null;
        if (ids != null) {
            apply(ids);
        }
    }

    private boolean isExposeHeader(String name) {
        return ids != null && EXPOSE.equalsIgnoreCase(name);
    }

    private void apply(CallSpan.Ids ids) {
        super.setHeader(TRACEPARENT, ids.traceparent());
        super.setHeader(TRACE_ID, ids.traceId());
        super.setHeader(SPAN_ID, ids.spanId());
        applyExposed();
    }

    private void applyExposed() {
        if (exposed == null) {
            super.setHeader(EXPOSE, OURS_EXPOSED);
            return;
        }
        Stream<String> theirs =
                Arrays.stream(exposed.split(",")).map(String::strip).filter(name -> !name.isEmpty() && !isOurs(name));
        super.setHeader(EXPOSE, Stream.concat(theirs, OURS.stream()).collect(Collectors.joining(", ")));
    }

    /**
     * Whether this is one of DialTap's trace headers. The application may not set them, because an application that
     * proxies an upstream's headers would send ids that contradict the entry's.
     */
    private static boolean isOurs(String name) {
        return TRACEPARENT.equalsIgnoreCase(name) || TRACE_ID.equalsIgnoreCase(name) || SPAN_ID.equalsIgnoreCase(name);
    }
}
