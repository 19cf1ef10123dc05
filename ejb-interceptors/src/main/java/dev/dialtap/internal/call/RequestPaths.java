package dev.dialtap.internal.call;

import dev.dialtap.internal.protocol.Route;
import dev.dialtap.api.LlmApi;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a request's path says about the call. */
public final class RequestPaths {
    private static final String DEPLOYMENTS = "/deployments/";
    private static final Pattern PARAMETERS = Pattern.compile(";[^/]*");
    private static final Pattern RESPONSES = Pattern.compile("(/v1|/openai)?/responses(?:/([^/]+)(/cancel)?)?$");
    private static final Pattern VERTEX =
            Pattern.compile("/publishers/(anthropic|mistralai)/models/([^/:]+):(?:rawPredict|streamRawPredict)$");

    private RequestPaths() {}

    /** Jakarta REST routes without a segment's parameters, which Liberty leaves in if one is a session id. */
    public static String withoutParameters(String path) {
        return path.indexOf(';') < 0 ? path : PARAMETERS.matcher(path).replaceAll("");
    }

    /** The route that a decoded path ends with. Like Jakarta REST, it overlooks a last slash. */
    public static @Nullable Route route(String method, String fullPath) {
        String path = fullPath.endsWith("/") ? fullPath.substring(0, fullPath.length() - 1) : fullPath;
        boolean post = method.equals("POST");
        Route.Kind kind = post ? Route.Kind.GENERATE : Route.Kind.OTHER;
        if (path.endsWith("/chat/completions")) {
            return new Route(LlmApi.OPENAI_CHAT_COMPLETIONS, kind, null, false);
        }
        if (path.endsWith("/embeddings")) {
            return new Route(LlmApi.OPENAI_EMBEDDINGS, kind, null, false);
        }
        if (path.endsWith("/v1/messages/count_tokens")) {
            return new Route(LlmApi.ANTHROPIC_MESSAGES, Route.Kind.COUNT_TOKENS, null, false);
        }
        if (path.endsWith("/v1/messages")) {
            return new Route(LlmApi.ANTHROPIC_MESSAGES, kind, null, false);
        }
        Matcher vertex = VERTEX.matcher(path);
        if (vertex.find()) {
            LlmApi api =
                    vertex.group(1).equals("anthropic") ? LlmApi.ANTHROPIC_MESSAGES : LlmApi.OPENAI_CHAT_COMPLETIONS;
            return vertex.group(2).equals("count-tokens")
                    ? new Route(api, Route.Kind.COUNT_TOKENS, null, false)
                    : new Route(api, kind, vertex.group(2), false);
        }
        Matcher responses = RESPONSES.matcher(path);
        if (responses.find()) {
            if ("input_tokens".equals(responses.group(2))) {
                kind = Route.Kind.COUNT_TOKENS;
            } else if (!post || responses.group(3) != null) {
                kind = Route.Kind.FETCH;
            }
            return new Route(LlmApi.OPENAI_RESPONSES, kind, null, responses.group(1) == null);
        }
        return null;
    }

    static @Nullable String deployment(String path) {
        int marker = path.indexOf(DEPLOYMENTS);
        if (marker < 0) {
            return null;
        }
        int start = marker + DEPLOYMENTS.length();
        int slash = path.indexOf('/', start);
        String segment = path.substring(start, slash < 0 ? path.length() : slash);
        return segment.isEmpty() ? null : segment;
    }
}
