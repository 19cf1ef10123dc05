package dev.dialtap.internal.protocol.registry;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.UnknownApi;
import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The model vendors' hosts, where a request may cost money even if no protocol reads it. They are not taken from the
 * price catalogue, whose patterns also cover hosts with other services, such as all of {@code googleapis.com}.
 */
public final class VendorHosts {
    /** Each matches the start of a host and its path. A host that has other services too is limited to the paths of its models. */
    private static final Pattern MODEL_APIS = anyOf(
            "([a-z0-9-]+\\.)?api\\.(openai\\.com|x\\.ai)/",
            "api\\.(anthropic|cohere|deepseek|githubcopilot|groq|voyageai|writer)\\.com/",
            "api\\.(arcee|cerebras|cohere|doubleword|fireworks|jina|meta|mistral|moonshot|novita|perplexity)\\.ai/",
            "api\\.(together\\.(ai|xyz)|typesafe\\.ai|z\\.ai|moonshot\\.cn|minimaxi?\\.(com|io)|(avian|quicksilverpro)\\.io)/",
            "((api\\.)?openrouter\\.ai|router\\.huggingface\\.co|inference\\.baseten\\.co|open\\.bigmodel\\.cn)/",
            "oai\\.endpoints\\.kepler\\.ai\\.cloud\\.ovh\\.net/",
            "(generativelanguage|([a-z0-9-]+-)?aiplatform(\\.[a-z]+\\.rep)?)(\\.mtls)?\\.googleapis\\.com/",
            "([^/]+\\.)?bedrock-(runtime|mantle|agent-runtime)(-fips)?\\.[a-z0-9-]+\\.(api\\.aws|(vpce\\.)?amazonaws\\.com)/",
            "bedrock(-fips)?\\.[a-z0-9-]+\\.amazonaws\\.com/model-(invocation-job|customization-jobs)$",
            "[^/]+\\.(openai|(services|models|inference)\\.ai)\\.azure\\.(com|us|cn)/",
            "[^/]+\\.(cognitiveservices\\.azure\\.(com|us|cn)|api\\.cognitive\\.microsoft\\.com)/(openai|models|anthropic)/",
            "api\\.cloudflare\\.com/client/v4/accounts/[^/]+/ai/",
            "[^/]+\\.((cloud|gcp)\\.databricks\\.com|azuredatabricks\\.net)/(serving-endpoints|ai-gateway)/");

    /** The POSTs that run no model and start nothing that is billed. Each is searched for in the host and its path. */
    private static final Pattern FREE = anyOf(
            "/(v\\d\\w*|openai)/(files|uploads|skills|organizations?|assistants)([/:]|$)",
            "/(v1|openai)/threads(/(?!runs)[^/]+(/messages(/[^/]+)?)?)?/?$",
            // Only OpenAI's and Azure's conversations are free. Mistral's run a model.
            "(openai\\.com|/openai)/v1/conversations(/|$)",
            "/(de)?tokenize(-text)?$|/estimate-token-count$",
            "[/:]cancel$|:fetchPredictOperation$",
            "/chat/completions/chatcmpl-[^/]+$|/traces/ingest$|/check-api-key$|/issueToken$");

    private static final Pattern MODEL_IN_URI =
            Pattern.compile("(?:/models/|[?&](?:model|deployment)=)([\\w.@-]{1,128})(?:[:&]|$)");

    private VendorHosts() {}

    /** Whether the URI is a model vendor's API. Port and scheme are ignored, because a service mesh may add the TLS. */
    public static boolean includes(URI uri) {
        return MODEL_APIS.matcher(hostAndPath(uri)).lookingAt();
    }

    /** The route that a request takes if no protocol reads it. Null unless it is a POST that may be billed, or opens a WebSocket. */
    public static @Nullable Route routeIfUnread(String method, URI uri, boolean opensWebSocket) {
        if (!includes(uri)
                || !(opensWebSocket
                        || (method.equals("POST")
                                && !FREE.matcher(hostAndPath(uri)).find()))) {
            return null;
        }
        Matcher model = MODEL_IN_URI.matcher(uri.toString());
        return UnknownApi.ROUTE.withModel(model.find() ? model.group(1) : null);
    }

    private static String hostAndPath(URI uri) {
        String path = requireNonNullElse(uri.getPath(), "");
        return requireNonNullElse(uri.getHost(), "").toLowerCase(Locale.ROOT) + (path.isEmpty() ? "/" : path);
    }

    private static Pattern anyOf(String... regexes) {
        return Pattern.compile(String.join("|", regexes));
    }
}
