package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.billing.usage.Quantity.MAPS_SEARCH;
import static dev.dialtap.internal.billing.usage.Quantity.WEB_SEARCH;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PADDING;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.BillingBuilder;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gemini's Interactions. */
public final class GeminiInteractions implements AnswerReader {
    private static final Pattern PATH = Pattern.compile(
            "/v1(alpha|beta\\d?)?(/projects/[^/]+/locations/[^/]+)?/interactions(/[^/]+(?:/cancel)?)?$");
    private static final RequestFormat REQUEST = RequestFormat.of(
                    "{model,stream,background}", "generation_config.{max_output_tokens,temperature,top_p,seed}")
            .with(Parameter.MODEL, "agent")
            .with(Parameter.PREVIOUS_RESPONSE_ID, "previous_interaction_id")
            .with(Parameter.REASONING_LEVEL, "generation_config.thinking_level")
            .alsoReading(facts("tools[].type"), GeminiInteractions::readTools);

    private static final UsageMembers USAGE_MEMBERS = GoogleUsage.INTERACTIONS
            .members()
            .and("initial_input_tokens")
            .and(UsageMembers.of("type", "count"), "grounding_tool_count");
    private static final JsonSelector INTERACTION =
            facts("id", "object", "model", "status", "service_tier").with(USAGE_MEMBERS.selector(), "usage");
    private static final JsonSelector BODY = GoogleErrors.BODY.and(INTERACTION);
    private static final JsonSelector EVENT = GoogleErrors.EVENT
            .with(FACT, "event_type", "index", "status")
            .with(INTERACTION.withOthers(CONTENT), "interaction")
            .with(InteractionSteps.STEP, "step")
            .with(InteractionSteps.DELTA, "delta")
            .with(PADDING, "event_id");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("gemini_interactions", "google", "generate_content")
            .content(InteractionsContent.FILES, InteractionsContent.SENSITIVE, InteractionsContent.MESSAGES)
            .at(GeminiInteractions::route)
            .requests(REQUEST)
            .answers(BODY, EVENT, GeminiInteractions::new);

    @Override
    public void readBody(Json interaction, MetadataBuilder metadata) {
        GoogleErrors.read(interaction, metadata);
        metadata.identify(interaction);
        if (interaction.get("object").is("interaction")) {
            metadata.recognized();
        }
        readStatus(interaction, metadata);
        metadata.billing().serviceTier(interaction.get("service_tier").text());
        Json usage = interaction.get("usage");
        GoogleUsage.INTERACTIONS.read(usage, metadata);
        BillingBuilder billing = metadata.billing();
        USAGE_MEMBERS.noteUnknown(usage, "", billing.notes());
        for (Json tool : usage.get("grounding_tool_count").elements()) {
            String type = tool.get("type").textOrEmpty();
            long count = requireNonNullElse(metadata.counts().read(tool, "count"), 0L);
            switch (type) {
                case "google_search" -> billing.toolCalls(WEB_SEARCH, count);
                case "google_maps" -> billing.toolCalls(MAPS_SEARCH, count);
                default -> billing.notes().unknown("grounding_tool_count." + type, count);
            }
        }
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        GoogleErrors.read(event, metadata);
        readBody(event.get("interaction"), metadata);
        switch (typeOf(event)) {
            case "interaction.created" -> metadata.recognized();
            case "interaction.status_update" -> readStatus(event, metadata);
            case "interaction.completed" -> {
                // Recognise the API here too, since a stream that is resumed by a fetch lacks the first event.
                metadata.recognized();
                if (event.get("interaction").get("status").text() == null) {
                    metadata.status("completed", null);
                }
                metadata.terminated();
            }
            case "step.start" -> metadata.output(event.get("step").get("name"));
            case "step.delta" -> {
                Json delta = event.get("delta");
                metadata.output(delta.first("text", "arguments", "content", "data"));
            }
            default -> {}
        }
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        assembly.setAll(assembly.root(), event.get("interaction"));
        switch (typeOf(event)) {
            case "step.start" -> assembly.startBlock(assembly.root(), "steps", event.get("index"), event.get("step"));
            case "step.delta" -> InteractionSteps.add(event, assembly);
            default -> {}
        }
    }

    @Override
    public void complete(JsonObject interaction) {
        interaction.putIfMissing("object", JsonString.of("interaction"));
        InteractionSteps.complete(interaction);
    }

    /**
     * The status {@code incomplete} means that the token limit was reached. It counts as completed, as the finish
     * reason {@code MAX_TOKENS} does.
     */
    private static void readStatus(Json holder, MetadataBuilder metadata) {
        String status = holder.get("status").text();
        if (status != null) {
            metadata.status(
                    status,
                    switch (status) {
                        case "failed" -> Ending.FAILED;
                        case "cancelled" -> Ending.INCOMPLETE;
                        case "queued", "in_progress" -> Ending.PENDING;
                        default -> null;
                    });
        }
    }

    private static String typeOf(Json event) {
        return event.get("event_type").textOrEmpty();
    }

    private static @Nullable Route route(LlmProtocol api, String method, String path) {
        Matcher parts = path.contains("/interactions") ? PATH.matcher(path) : null;
        if (parts == null || !parts.find()) {
            return null;
        }
        if (parts.group(3) != null) {
            return Route.of(api, method).as(Route.Kind.FETCH).provenBy(Route.Proof.ANSWER);
        }
        return Route.of(api, method).provenBy(parts.group(1) == null ? Route.Proof.ANSWER : Route.Proof.EITHER_BODY);
    }

    private static void readTools(Json request, ParametersBuilder parameters) {
        for (Json tool : request.get("tools").elements()) {
            Grounding.readOffered(requireNonNullElse(tool.get("type").text(), "function"), parameters.notes());
        }
    }
}
