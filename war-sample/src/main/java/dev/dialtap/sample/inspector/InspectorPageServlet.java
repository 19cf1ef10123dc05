package dev.dialtap.sample.inspector;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Serves the inspector's static files, which hold no data. It is a servlet, because DialTap would log a REST resource.
 */
@WebServlet({"", "/inspector/*"})
public class InspectorPageServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;
    private static final Pattern FILE = Pattern.compile("/[a-z]+\\.([a-z]+)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = request.getServletPath().isEmpty() ? "/index.html" : String.valueOf(request.getPathInfo());
        Matcher file = FILE.matcher(path);
        String type = file.matches() ? TYPES.get(file.group(1)) : null;
        try (InputStream content =
                type == null ? null : getServletContext().getResourceAsStream("/WEB-INF/inspector" + path)) {
            if (type == null || content == null) {
                InspectorResponses.send(response, 404, "text/plain", "The inspector is at /\n".getBytes(UTF_8));
            } else {
                InspectorResponses.send(response, 200, type, content.readAllBytes());
            }
        }
    }
}
