package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.JsonArrayFramer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.SseFramer;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import org.jspecify.annotations.Nullable;

/** Gemini's generateContent. Each chunk of a stream has the shape of a whole answer. */
public final class Gemini implements AnswerReader {
    /** A model's path up to its action. Tuned models are under {@code tunedModels} or {@code endpoints}. */
    static final String MODEL = "/{models,tunedModels,endpoints}/*:";

    private static final String CONFIG = "generationConfig";
    private static final String USAGE = "usageMetadata";

    private static final UsageMembers USAGE_MEMBERS =
            GoogleUsage.GENERATE_CONTENT.members().and("serviceTier", "trafficType", "initialPromptTokenCount");

    // An empty object turns a tool on and a null does not. Both are blank, so the selector enters objects to tell them
    // apart.
    private static final JsonSelector TOOLS =
            SKIPPED.with(PRESENCE.withOthers(SKIPPED), "tools[].*").with(PRESENCE, "tools[].functionDeclarations");
    private static final RequestFormat REQUEST = RequestFormat.of(
                    "model", CONFIG + ".{maxOutputTokens,temperature,topP,topK,seed,frequencyPenalty,presencePenalty}")
            .with(Parameter.CHOICE_COUNT, CONFIG + ".candidateCount")
            .with(Parameter.REASONING_LEVEL, CONFIG + ".thinkingConfig.thinkingLevel")
            .alsoReading(TOOLS.with(FACT, CONFIG + ".responseMimeType"), Gemini::readRequest);

    private static final JsonSelector PART = CONTENT.with(FRAGMENT, "text").withOthers(CONTENT);
    private static final JsonSelector BODY = select(GoogleErrors.BODY, SKIPPED, SKIPPED);
    private static final JsonSelector CHUNK =
            select(GoogleErrors.EVENT, SKIPPED.with(PART, "parts[]").withOthers(CONTENT), CONTENT);

    public static final LlmProtocol PROTOCOL = LlmProtocol.named(
                    "gemini_generate_content", "google", "generate_content")
            .content(GeminiContent.FILES, GeminiContent.SENSITIVE, GeminiContent.MESSAGES)
            .at(MODEL + "generateContent", route -> route.withStream(false))
            .at(MODEL + "streamGenerateContent", route -> route.withStream(true))
            .at(MODEL + "{countTokens,computeTokens}", Route::countingTokens)
            .requests(REQUEST)
            .answers(BODY, CHUNK, Gemini::new);

    private final Grounding grounding = new Grounding();

    @Override
    public Framer.@Nullable Framing framing(byte firstByte) {
        return switch (firstByte) {
            case '{' -> null;
            case '[' -> JsonArrayFramer::new;
            default -> SseFramer::withBareJson;
        };
    }

    @Override
    public void readBody(Json answer, MetadataBuilder metadata) {
        GoogleErrors.read(answer, metadata);
        String model = answer.get("modelVersion").text();
        metadata.identify(
                answer.get("responseId").text(),
                model != null && model.startsWith("models/") ? model.substring("models/".length()) : model);
        for (Json candidate : answer.get("candidates").elements()) {
            readCandidate(candidate, metadata);
        }
        String blocked =
                ProtoEnum.BLOCK_REASON.name(answer.get("promptFeedback").get("blockReason"));
        if (blocked != null) {
            metadata.choice(0, blocked);
        }
        Json usage = answer.get(USAGE);
        GoogleUsage.GENERATE_CONTENT.read(usage, metadata);
        USAGE_MEMBERS.noteUnknown(usage, "", metadata.notes());
        metadata.billing().serviceTier(usage.get("serviceTier").text());
        metadata.billing().serviceTier(ProtoEnum.TRAFFIC_TYPE.name(usage.get("trafficType")));
    }

    @Override
    public void merge(Json chunk, AssembledAnswer assembly) {
        JsonObject answer = assembly.root();
        chunk.members().forEach((name, value) -> {
            if (name.equals("candidates")) {
                value.elements().forEach(candidate -> GeminiCandidates.merge(candidate, assembly));
            } else if (!name.equals(USAGE)
                    || !answer.get(name).isKept()
                    || GoogleUsage.GENERATE_CONTENT.parse(value, new CountReader()) != null) {
                assembly.set(answer, name, value);
            }
        });
    }

    private void readCandidate(Json candidate, MetadataBuilder metadata) {
        metadata.choice(candidate.get("index").indexOr(0), ProtoEnum.FINISH_REASON.name(candidate.get("finishReason")));
        for (Json part : candidate.get("content").get("parts").elements()) {
            metadata.output(part.first("text", "functionCall", "inlineData", "executableCode"));
        }
        grounding.read(candidate, metadata.billing());
    }

    private static void readRequest(Json request, ParametersBuilder parameters) {
        String type = request.get(CONFIG).get("responseMimeType").text();
        if (type != null) {
            parameters.outputType(type.equals("application/json") ? "json" : "text");
        }
        for (Json tool : request.get("tools").elements()) {
            tool.members().forEach((name, settings) -> {
                if (settings instanceof JsonObject || !settings.isBlank()) {
                    Grounding.readOffered(name, parameters.notes());
                }
            });
        }
    }

    /** @param rest the selector for members that hold no metadata */
    private static JsonSelector select(JsonSelector base, JsonSelector content, JsonSelector rest) {
        JsonSelector object = SKIPPED.withOthers(rest);
        JsonSelector candidate = Grounding.selectInCandidate(
                object.with(FACT, "index", "finishReason").with(content, "content"), rest);
        return base.with(FACT, "responseId", "modelVersion")
                .with(candidate, "candidates[]")
                .with(object.with(FACT, "blockReason"), "promptFeedback")
                .with(USAGE_MEMBERS.selector(), USAGE)
                .withOthers(rest);
    }
}
