package dev.dialtap.internal.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.core.PathSegment;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Jakarta REST routes by a request's URL, which a caller can make differ from the servlet's path: Liberty ends that path
 * at a {@code ;jsessionid=} in any segment, and copies a {@code Host} with slashes into the URL.
 */
final class RestPaths {
    private static final Pattern ORIGIN = Pattern.compile("https?://[\\w.:\\[\\]-]+");

    private RestPaths() {}

    /** Whether the URL is no more than an origin, the request's URI and perhaps parameters of its last segment. */
    static boolean agree(String url, String requestUri) {
        Matcher origin = ORIGIN.matcher(url);
        return origin.lookingAt()
                && url.startsWith(requestUri, origin.end())
                && url.indexOf('/', origin.end() + requestUri.length()) < 0;
    }

    /** The whole path of the segments that Jakarta REST matches, without their parameters. */
    static String join(HttpServletRequest request, List<PathSegment> segments) {
        StringBuilder path = new StringBuilder(request.getContextPath()).append(request.getServletPath());
        for (PathSegment segment : segments) {
            if (!segment.getPath().isEmpty()) {
                path.append('/').append(segment.getPath());
            }
        }
        return path.toString();
    }
}
