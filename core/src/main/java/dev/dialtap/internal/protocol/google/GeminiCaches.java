package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import org.jspecify.annotations.Nullable;

/** Reads the creation of an explicit context cache. Its tokens are billed once as input, then per hour stored. */
public final class GeminiCaches implements AnswerReader {
    private static final UsageMembers USAGE = UsageMembers.of("totalTokenCount", "textCount", "imageCount");
    private static final JsonSelector BODY =
            GoogleErrors.BODY.with(FACT, "name", "model").with(USAGE.selector(), "usageMetadata");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("gemini_cached_contents", "google", "create_cache")
            .content(GeminiContent.FILES, GeminiContent.SENSITIVE, GeminiContent.MESSAGES)
            .at(GeminiCaches::route)
            .methods(Route.Kind.GENERATE, Route.Kind.FREE)
            .requests(RequestFormat.of().alsoReading(facts("model"), GeminiCaches::readRequest))
            .answers(BODY, GeminiCaches::new);

    @Override
    public void readBody(Json cache, MetadataBuilder metadata) {
        GoogleErrors.read(cache, metadata);
        metadata.identify(cache.get("name").text(), modelOf(cache).text());
        Json usage = cache.get("usageMetadata");
        USAGE.noteUnknown(usage, "", metadata.notes());
        Long tokens = metadata.counts().read(usage, "totalTokenCount");
        metadata.inputOnly(tokens);
        // Storage is flagged, because the catalogue has no rate for it and a later call may change the cache's
        // lifetime.
        metadata.notes().unknown("cache_storage", requireNonNullElse(tokens, 0L));
    }

    /** Other methods are not routed, because their answers repeat the counts that the creation was billed for. */
    private static @Nullable Route route(LlmProtocol api, String method, String path) {
        return method.equals("POST") && path.endsWith("/cachedContents") ? Route.of(api, method) : null;
    }

    private static void readRequest(Json request, ParametersBuilder parameters) {
        parameters.offer(Parameter.MODEL, modelOf(request));
    }

    /** The model's name, taken from a resource name such as {@code models/gemini-2.5-flash}. */
    private static Json modelOf(Json cache) {
        String resource = cache.get("model").textOrEmpty();
        return JsonString.escaping(resource.substring(resource.lastIndexOf('/') + 1));
    }
}
