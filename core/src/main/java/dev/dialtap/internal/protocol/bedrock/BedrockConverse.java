package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PADDING;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bedrock's Converse. Each event is an object with one member, named after the event's type. Nova's own events have the
 * same form.
 */
public final class BedrockConverse extends BedrockReader {
    /** The request member that turns a guardrail on. It is billed per text unit and policy, which no answer counts. */
    static final String GUARDRAIL = "guardrailConfig";

    private static final RequestFormat REQUEST = RequestFormat.of(
                    "model",
                    "inferenceConfig.{maxTokens,temperature,topP}",
                    "additionalModelRequestFields.{top_k,reasoning_effort}")
            .alsoReading(
                    facts("toolConfig.tools[].systemTool.name").with(PRESENCE, GUARDRAIL), BedrockConverse::noteFees);

    private static final JsonSelector SUMMARY = facts(
                    "{stopReason,serviceTier.type,performanceConfig.latency,trace.promptRouter.invokedModelId}")
            .with(CONTENT, "trace.*")
            .with(BedrockUsage.SELECTOR, "usage");
    private static final JsonSelector BODY = ErrorReader.BODY.and(SUMMARY);
    private static final JsonSelector EVENT = ErrorReader.EVENT
            .with(FACT, "messageStart.role")
            .with(ConverseBlocks.SELECTOR, "contentBlockStart", "contentBlockDelta")
            .with(SUMMARY.with(PADDING, "p").withOthers(CONTENT), "messageStop", "metadata");

    private static final List<String> OWN_MEMBERS =
            List.of("stopReason", "messageStart", "contentBlockStart", "contentBlockDelta", "messageStop", "metadata");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("bedrock_converse", "aws", "chat")
            .content(ConverseContent.FILES, ConverseContent.SENSITIVE, ConverseContent.MESSAGES)
            .at(BedrockConverse::route)
            .requests(REQUEST)
            .answers(BODY, EVENT, BedrockConverse::new);

    /** Whether an answer or event from InvokeModel is in Converse's format, as Nova's are. */
    static boolean isFormatOf(Json json) {
        return OWN_MEMBERS.stream().anyMatch(name -> json.get(name).isKept());
    }

    @Override
    public void readBody(Json summary, MetadataBuilder metadata) {
        metadata.finished(0, summary.get("stopReason"));
        metadata.usage(BedrockUsage.read(summary.get("usage"), metadata));
        Json routedTo = summary.get("trace").get("promptRouter").get("invokedModelId");
        metadata.answeredBy(routedTo);
        // A prompt router has a fee for each request, which the catalogue lacks.
        metadata.notes().unknownIfPresent("promptRouter", routedTo);
        metadata.billing().serviceTier(summary.get("serviceTier").get("type").text());
        metadata.billing().speed(summary.get("performanceConfig").get("latency").text());
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        metadata.output(ConverseBlocks.output(event));
        readBody(event.get("messageStop"), metadata);
        readBody(event.get("metadata"), metadata);
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        ConverseBlocks.merge(event, assembly);
        assembly.setAll(assembly.root(), event.get("messageStop"));
        assembly.setAll(assembly.root(), event.get("metadata"));
    }

    @Override
    public void complete(JsonObject answer) {
        ConverseBlocks.complete(answer);
    }

    private static @Nullable Route route(LlmProtocol api, String method, String path) {
        Route counting = route(api, method, path, "/count-tokens");
        if (counting != null) {
            return counting.countingTokens();
        }
        boolean stream = path.endsWith("-stream");
        Route route = route(api, method, path, stream ? "/converse-stream" : "/converse");
        return route == null ? null : route.withStream(stream);
    }

    private static void noteFees(Json request, ParametersBuilder parameters) {
        parameters.notes().unknownIfPresent(GUARDRAIL, request.get(GUARDRAIL));
        for (Json tool : request.get("toolConfig").get("tools").elements()) {
            String hosted = tool.get("systemTool").get("name").text();
            if (hosted != null) {
                parameters.notes().unknown("systemTool." + hosted, 1);
            }
        }
    }
}
