package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PADDING;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.billing.usage.UsageNotes.Sign;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OpenAI Responses. */
public final class OpenAiResponses implements AnswerReader {
    private static final Pattern PATH = Pattern.compile("(/v1|/openai)?/responses(?:/([^/]+)(/cancel)?)?$");
    private static final RequestFormat REQUEST = RequestFormat.of(
                    "{model,stream,background,previous_response_id,safety_identifier,user}",
                    "{max_output_tokens,temperature,top_p,reasoning.effort}")
            .with(Parameter.FORMAT_TYPE, "text.format.type")
            .alsoReading(
                    facts("tools[].type"),
                    (request, parameters) -> HostedTools.readOffered(request, parameters.notes()));

    private static final JsonSelector BODY = HostedTools.selectInResponse(ErrorReader.BODY, SKIPPED)
            .with(FACT, "id", "model", "status", "service_tier")
            .with(JsonSelector.PRESENCE, "content_filters")
            .with(OpenAiUsage.SELECTOR, "usage");

    private static final JsonSelector RESPONSE = HostedTools.selectInResponse(
                    facts("id", "model", "status", "service_tier"), CONTENT)
            .with(ErrorReader.ERROR_WITH_CONTENT, "error")
            .with(OpenAiUsage.SELECTOR, "usage")
            .withOthers(CONTENT);
    private static final JsonSelector EVENT = ResponseItems.withItemEvents(ErrorReader.EVENT)
            .with(RESPONSE, "response")
            .with(PADDING, "sequence_number", "obfuscation");

    private static final Map<String, Ending> ENDING_BY_STATUS = Map.of(
            "completed", Ending.COMPLETED,
            "incomplete", Ending.INCOMPLETE,
            "cancelled", Ending.INCOMPLETE,
            "failed", Ending.FAILED,
            "queued", Ending.PENDING,
            "in_progress", Ending.PENDING);
    private static final Map<String, String> STATUS_BY_TERMINAL_EVENT = Map.of(
            "response.completed", "completed",
            "response.done", "completed",
            "response.incomplete", "incomplete",
            "response.cancelled", "cancelled",
            "response.failed", "failed");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_responses", "openai", "generate_content")
            .content(ResponsesContent.FILES, ResponsesContent.SENSITIVE, ResponsesContent.MESSAGES)
            .at(OpenAiResponses::route)
            .methods(Route.Kind.GENERATE, Route.Kind.FETCH)
            .requests(REQUEST)
            .answers(BODY, EVENT, OpenAiResponses::new);

    private final HostedTools tools = new HostedTools();

    @Override
    public void readBody(Json response, MetadataBuilder metadata) {
        metadata.identify(response);
        OpenAiUsage.read(response.get("usage"), metadata);
        if (!response.isBlank()) {
            metadata.billing().serviceTier(response.get("service_tier").text());
            tools.readResponse(response, metadata);
            if (response.members().containsKey("content_filters")) {
                metadata.notes().sign(Sign.CONTENT_FILTERS, true);
            }
        }
        String kind = response.get("object").text();
        if (kind != null && (kind.equals("response") || kind.startsWith("response."))) {
            metadata.recognized();
        }
        String status = response.get("status").text();
        if (status != null) {
            metadata.status(status, ENDING_BY_STATUS.get(status));
        }
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        Json response = event.get("response");
        readBody(response, metadata);
        ErrorReader.readMember(response, metadata);
        if (event.get("type").textOrEmpty().startsWith("response.")) {
            metadata.recognized();
        }
        if (event.get("type").is("response.output_item.done")) {
            tools.readItem(event.get("output_index"), event.get("item"), metadata);
        }
        String implied = STATUS_BY_TERMINAL_EVENT.get(event.get("type").textOrEmpty());
        if (implied != null) {
            metadata.terminated();
            String stated = response.get("status").text();
            if (stated == null || ENDING_BY_STATUS.get(stated) == Ending.PENDING) {
                metadata.status(implied, ENDING_BY_STATUS.get(implied));
            }
        }
        metadata.output(event.get("delta"));
        metadata.output(event.get("item").get("name"));
        metadata.output(response.get("output"));
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        String type = event.get("type").textOrEmpty();
        // The terminal event's output replaces the merged items, unless it is empty, as the ChatGPT backend sends it.
        event.get("response").members().forEach((name, value) -> {
            if (!name.equals("output") || value.isBlank() || STATUS_BY_TERMINAL_EVENT.containsKey(type)) {
                assembly.set(assembly.root(), name, value);
            }
        });
        new ResponseItems(event, assembly).merge(type);
    }

    @Override
    public void complete(JsonObject answer) {
        answer.putIfMissing("object", JsonString.of("response"));
        if (answer.get("output").isBlank()) {
            answer.put("output", new JsonArray());
        }
    }

    private static @Nullable Route route(LlmProtocol api, String method, String path) {
        Matcher parts = path.contains("/responses") ? PATH.matcher(path) : null;
        if (parts == null || !parts.find()) {
            return null;
        }
        Route route =
                Route.of(api, method).provenBy(parts.group(1) == null ? Route.Proof.EITHER_BODY : Route.Proof.PATH);
        if ("input_tokens".equals(parts.group(2))) {
            return route.countingTokens();
        }
        return parts.group(3) == null ? route : route.as(Route.Kind.FETCH);
    }
}
