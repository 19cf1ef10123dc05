package dev.dialtap.call;

import dev.dialtap.api.LlmApi;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a request's path says about the call. */
public final class ApiPaths {
    private static final String DEPLOYMENTS = "/deployments/";
    private static final String RESPONSES = "/v1/responses";

    private static final Pattern PARAMETERS = Pattern.compile(";[^/]*");

    private record Ending(String text, LlmApi api) {}

    private static final List<Ending> ENDINGS = List.of(
            new Ending("/chat/completions", LlmApi.OPENAI_CHAT_COMPLETIONS),
            new Ending("/embeddings", LlmApi.OPENAI_EMBEDDINGS),
            new Ending(RESPONSES, LlmApi.OPENAI_RESPONSES),
            new Ending("/v1/messages", LlmApi.ANTHROPIC_MESSAGES));

    private ApiPaths() {}

    /** Jakarta REST routes without a segment's parameters, which Liberty leaves in if one is a session id. */
    public static String withoutParameters(String path) {
        return path.indexOf(';') < 0 ? path : PARAMETERS.matcher(path).replaceAll("");
    }

    /** The API that a decoded path ends with. Like Jakarta REST, it overlooks a last slash. */
    public static @Nullable LlmApi api(String path) {
        int end = path.endsWith("/") ? path.length() - 1 : path.length();
        for (Ending ending : ENDINGS) {
            if (endsAt(path, end, ending.text())) {
                return ending.api();
            }
        }
        boolean storedResponse = endsAt(path, path.lastIndexOf('/', end - 1), RESPONSES);
        return storedResponse ? LlmApi.OPENAI_RESPONSES : null;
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

    private static boolean endsAt(String path, int end, String ending) {
        return path.startsWith(ending, end - ending.length());
    }
}
