package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PADDING;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import java.util.List;

/** OpenAI Chat Completions. */
public final class OpenAiChat implements AnswerReader {
    private static final RequestFormat REQUEST = RequestFormat.of(
                    "{model,stream,max_completion_tokens,max_tokens,n,safety_identifier,user}",
                    "{temperature,top_p,top_k,frequency_penalty,presence_penalty,seed,reasoning_effort,reasoning.effort}")
            .with(Parameter.FORMAT_TYPE, "response_format.type");

    private static final JsonSelector CHOICE = facts("index", "finish_reason").with(ErrorReader.ERROR, "error");
    private static final JsonSelector BODY = ErrorReader.BODY
            .with(FACT, "id", "model", "service_tier")
            .with(CHOICE, "choices[]")
            .with(OpenAiUsage.SELECTOR, "usage", "x_groq.usage");

    // A "message" beside the delta is Perplexity's copy of all the text so far.
    private static final JsonSelector CHUNK_CHOICE = CHOICE.with(ChatDeltas.SELECTOR, "delta")
            .with(CONTENT.withOthers(CONTENT.withElements(CONTENT)), "logprobs")
            .with(SKIPPED, "message")
            .with(ErrorReader.ERROR_WITH_CONTENT, "error")
            .with(OpenAiUsage.SELECTOR, "usage")
            .withOthers(CONTENT);
    private static final JsonSelector CHUNK = ErrorReader.EVENT
            .with(FACT, "id", "model", "service_tier")
            .with(CONTENT, "created", "system_fingerprint")
            .with(CHUNK_CHOICE, "choices[]")
            .with(OpenAiUsage.SELECTOR, "usage", "x_groq.usage")
            .with(ErrorReader.ERROR, "x_groq.error")
            .with(ChatDeltas.SELECTOR, "statistics")
            .with(PADDING, "obfuscation", "p", "nonce")
            .withOthers(CONTENT);

    private static final List<String> OUTPUT = List.of(
            "content",
            "reasoning_content",
            "reasoning",
            "reasoning_details",
            "refusal",
            "tool_calls",
            "function_call",
            "audio");
    private static final Json ZERO = JsonVerbatim.of("0");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_chat_completions", "openai", "chat")
            .content(ChatContent.FILES, ChatContent.SENSITIVE, ChatContent.MESSAGES)
            .at("/chat/completions")
            // Mistral's models on Vertex
            .at("/publishers/mistralai/models/count-tokens:{raw,streamRaw}Predict", Route::countingTokens)
            .at("/publishers/mistralai/models/*:{raw,streamRaw}Predict")
            .requests(REQUEST)
            .answers(BODY, CHUNK, OpenAiChat::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        if (body.get("object").textOrEmpty().startsWith("chat.completion")) {
            metadata.recognized();
        }
        metadata.billing().serviceTier(body.get("service_tier").text());
        int position = 0;
        for (Json choice : body.get("choices").elements()) {
            metadata.choice(
                    choice.get("index").indexOr(position++),
                    choice.get("finish_reason").text());
            ErrorReader.readMember(choice, metadata);
        }
        ErrorReader.readMember(body.get("x_groq"), metadata);
        OpenAiUsage.read(usageOf(body), metadata);
    }

    @Override
    public void readEvent(Json chunk, MetadataBuilder metadata) {
        readBody(chunk, metadata);
        if (!metadata.hasOutput()) {
            for (Json choice : chunk.get("choices").elements()) {
                OUTPUT.forEach(name -> metadata.output(choice.get("delta").get(name)));
            }
        }
    }

    @Override
    public void merge(Json chunk, AssembledAnswer assembly) {
        JsonObject answer = assembly.root();
        chunk.members().forEach((name, value) -> {
            switch (name) {
                case "choices" -> mergeChoices(value, assembly);
                case "statistics" -> ChatDeltas.mergeMember(answer, name, value, assembly);
                // Azure's chunks of content filter results have 0 here, which must not replace the real time.
                case "created" ->
                    assembly.set(
                            answer,
                            name,
                            ZERO.isSameLeaf(value) ? answer.get(name).or(value) : value);
                case "usage", "x_groq", "type", "code", "message" -> {}
                default -> assembly.set(answer, name, value);
            }
        });
        Json usage = usageOf(chunk);
        if (OpenAiUsage.isReport(usage)) {
            assembly.set(answer, "usage", usage);
        }
    }

    @Override
    public void complete(JsonObject answer) {
        answer.put("object", JsonString.of("chat.completion"));
        answer.putIfMissing("choices", new JsonArray());
        for (Json element : answer.get("choices").elements()) {
            if (element instanceof JsonObject choice && choice.get("message") instanceof JsonObject message) {
                choice.putIfMissing("finish_reason", JsonVerbatim.of("null"));
                ChatDeltas.complete(message);
            }
        }
    }

    /** Groq puts the usage under {@code x_groq}, and Moonshot puts it in a choice. */
    private static Json usageOf(Json chunk) {
        Json usage = chunk.get("usage").or(chunk.get("x_groq").get("usage"));
        for (Json choice : chunk.get("choices").elements()) {
            usage = usage.or(choice.get("usage"));
        }
        return usage;
    }

    private static void mergeChoices(Json choices, AssembledAnswer assembly) {
        int position = 0;
        for (Json part : choices.elements()) {
            int index = part.get("index").indexOr(position++);
            JsonObject choice = assembly.element(assembly.array(assembly.root(), "choices"), index);
            if (choice.isBlank()) {
                assembly.set(choice, "index", JsonVerbatim.of(Integer.toString(index)));
            }
            JsonObject message = assembly.object(choice, "message");
            part.members().forEach((name, value) -> {
                switch (name) {
                    case "delta" -> ChatDeltas.mergeMessage(message, value, assembly);
                    case "logprobs" -> ChatDeltas.mergeMember(choice, name, value, assembly);
                    case "index", "usage" -> {}
                    default -> assembly.set(choice, name, value);
                }
            });
        }
    }
}
