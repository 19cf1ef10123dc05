package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.protocol.content.FilePlace.BASE64;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.anthropic.AnthropicMessages;
import dev.dialtap.internal.protocol.cohere.CohereEmbed;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.Parts;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.openai.ChatContent;
import dev.dialtap.internal.protocol.openai.OpenAiChat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Bedrock's InvokeModel, whose bodies are in each model's own format. Bedrock adds counts for any model, in headers or
 * in a stream's last event.
 */
public final class BedrockInvoke extends BedrockReader {
    private static final String METRICS = "amazon-bedrock-invocationMetrics";
    private static final String GUARDRAIL_ACTION = "amazon-bedrock-guardrailAction";
    private static final LlmProtocol ANTHROPIC = AnthropicMessages.PROTOCOL;
    private static final LlmProtocol NOVA = BedrockConverse.PROTOCOL;
    private static final LlmProtocol OPENAI = OpenAiChat.PROTOCOL;

    private static final FilePlaces FILES = OPENAI.filePlaces()
            .and(ANTHROPIC.filePlaces())
            .and(NOVA.filePlaces())
            .and(CohereEmbed.PROTOCOL.filePlaces())
            // The image models of Amazon and Stability
            .with(BASE64, "{inputImage,images[],image,artifacts[].base64}")
            .with(BASE64, "textToImageParams.conditionImage", "colorGuidedGenerationParams.referenceImage")
            .with(BASE64, "{imageVariation,inPainting,outPainting,backgroundRemoval}Params.{image,images[],maskImage}");

    private static final MessageFormat MESSAGES = MessageFormat.of(BedrockInvoke::readBlock)
            .withInstructions("system", "preamble")
            .withInput("{messages,prompt,inputText,message}")
            .withOutput(
                    "{choices[].message,choices[].text,output.message,content,outputs,results[].outputText,text,generation,completion}");

    private static final String CONFIG = "{inferenceConfig,textGenerationConfig}.";
    private static final RequestFormat REQUEST = RequestFormat.of(CONFIG + "{maxTokens,temperature,topP,topK}")
            .with(Parameter.MAX_TOKENS, CONFIG + "{max_new_tokens,maxTokenCount}", "max_gen_len")
            .or(OPENAI.requests())
            .or(ANTHROPIC.requests());
    private static final JsonSelector BODY = ANTHROPIC
            .bodySelector()
            .and(NOVA.bodySelector())
            .and(OPENAI.bodySelector())
            .and(PlainCompletions.BODY)
            .with(FACT, GUARDRAIL_ACTION)
            .with(PRESENCE, "embedding", "embeddings", "images");
    private static final JsonSelector EVENT = ANTHROPIC
            .eventSelector()
            .and(NOVA.eventSelector())
            .and(OPENAI.eventSelector())
            .and(PlainCompletions.EVENT)
            .with(FACT, GUARDRAIL_ACTION)
            .with(BedrockUsage.SELECTOR, METRICS);

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("bedrock_invoke", "aws", "chat")
            .content(FILES, ConverseContent.SENSITIVE, MESSAGES)
            .at(BedrockInvoke::route)
            .requests(REQUEST)
            .answers(BODY, EVENT, BedrockInvoke::new);

    private final AnswerReader anthropic = ANTHROPIC.newReader();
    private final AnswerReader nova = NOVA.newReader();
    private final AnswerReader openAi = OPENAI.newReader();
    private String operation = PROTOCOL.operation();
    private @Nullable Counts bedrocksCounts;
    private @Nullable AnswerReader merged;

    @Override
    public Route answered(Route asked) {
        return asked.withProtocol(PROTOCOL.servedAs(PROTOCOL.vendor(), operation));
    }

    @Override
    public void readHeaders(Function<String, @Nullable String> header, MetadataBuilder metadata) {
        super.readHeaders(header, metadata);
        metadata.billing().serviceTier(header.apply("X-Amzn-Bedrock-Service-Tier"));
        metadata.billing().speed(header.apply("X-Amzn-Bedrock-PerformanceConfig-Latency"));
        bedrocksCounts = BedrockUsage.ofHeaders(header, metadata.counts());
        preferBedrocksCounts(null, metadata);
    }

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        noteGuardrail(body, metadata);
        AnswerReader format = formatOf(body);
        if (format != null) {
            format.readBody(body, metadata);
        } else if (PlainCompletions.read(body, metadata)) {
            operation = "text_completion";
        } else if (!body.first("embedding", "embeddings").isBlank()) {
            operation = "embeddings";
        } else if (!body.get("images").isBlank()) {
            operation = "image_generation";
        }
        preferBedrocksCounts(format, metadata);
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        noteGuardrail(event, metadata);
        AnswerReader format = formatOf(event);
        if (format != null) {
            format.readEvent(event, metadata);
        } else if (PlainCompletions.read(event, metadata)) {
            operation = "text_completion";
        }
        Counts metrics = BedrockUsage.read(event.get(METRICS), metadata);
        if (metrics != null) {
            bedrocksCounts = metrics;
            metadata.terminated();
        }
        preferBedrocksCounts(format, metadata);
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        AnswerReader format = formatOf(event);
        if (format == null) {
            PlainCompletions.merge(assembly.root(), event, assembly);
            assembly.set(assembly.root(), METRICS, event.get(METRICS));
        } else {
            merged = format;
            format.merge(event, assembly);
        }
    }

    @Override
    public void complete(JsonObject answer) {
        if (merged != null) {
            merged.complete(answer);
        }
    }

    private static @Nullable Route route(LlmProtocol api, String method, String path) {
        boolean stream = path.endsWith("-stream");
        Route route = route(api, method, path, stream ? "/invoke-with-response-stream" : "/invoke");
        if (route == null) {
            return null;
        }
        // Applications serve models of their own at such a path. Bedrock's ids begin with a vendor or a region.
        boolean sure = stream || requireNonNullElse(route.model(), "").matches("arn:.*|[a-z-]+\\.[a-z].*");
        return route.withStream(stream).provenBy(sure ? Route.Proof.PATH : Route.Proof.ANSWER);
    }

    /** Reads a block in OpenAI's format (known by its members), Anthropic's (has a type) or Nova's (has none). */
    private static void readBlock(Json block, Parts parts) {
        if (!block.first("tool_calls", "tool_call_id", "function", "reasoning_content", "reasoning", "refusal")
                .isBlank()) {
            ChatContent.readBlock(block, parts);
        } else if (block.get("type").isKept()) {
            ANTHROPIC.messageFormat().blocks().read(block, parts);
        } else {
            ConverseContent.readBlock(block, parts);
        }
    }

    /** Notes a guardrail's fee. InvokeModel names the guardrail in a request header, so the answer is checked. */
    private static void noteGuardrail(Json answer, MetadataBuilder metadata) {
        metadata.notes().unknownIfPresent(BedrockConverse.GUARDRAIL, answer.get(GUARDRAIL_ACTION));
    }

    /**
     * The reader for a body's format, chosen by its members because an ARN does not name the model. Null for a plain
     * completion, an embedding or an image.
     */
    private @Nullable AnswerReader formatOf(Json json) {
        String type = json.get("type").textOrEmpty();
        if (type.startsWith("message") || type.startsWith("content_block")) {
            return anthropic;
        }
        if (BedrockConverse.isFormatOf(json)) {
            return nova;
        }
        return json.get("choices").isKept() && !json.first("id", "object").isBlank() ? openAi : null;
    }

    /**
     * Bedrock's counts replace the model's own, unless the model's have both input and output: those have more detail,
     * such as reasoning tokens.
     */
    private void preferBedrocksCounts(@Nullable AnswerReader format, MetadataBuilder metadata) {
        Counts own = metadata.usage();
        if (bedrocksCounts != null && (format == null || own == null || !own.has(INPUT) || !own.has(OUTPUT))) {
            metadata.usage(bedrocksCounts);
        }
    }
}
