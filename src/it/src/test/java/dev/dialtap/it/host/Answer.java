package dev.dialtap.it.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The host application's one answer. It has 4 prompt and 5 completion tokens, and text beyond Latin-1. */
public final class Answer {
    public static final String JSON =
            "{\"id\":\"c1\",\"model\":\"wren-2\",\"choices\":[{\"finish_reason\":\"stop\",\"message\":{\"content\":\"Süd 東 😀\"}}],\"usage\":{\"prompt_tokens\":4,\"completion_tokens\":5}}";

    private Answer() {}

    static void send(ServletResponse response) {
        try {
            response.setContentType("application/json");
            response.getOutputStream().write(JSON.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The query parameter that names the way of answering. */
    static String way(HttpServletRequest request) {
        return request.getParameter("way");
    }
}
