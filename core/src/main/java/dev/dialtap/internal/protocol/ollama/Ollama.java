package dev.dialtap.internal.protocol.ollama;

import static dev.dialtap.internal.protocol.content.FilePlace.BASE64;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ANSWER_TOKENS;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.PROMPT_TOKENS;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PADDING;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.NdjsonFramer;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.openai.ChatContent;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ollama's chat and generate, which differ only in where the text is. */
public final class Ollama implements AnswerReader {
    private static final FilePlaces FILES = FilePlaces.NONE.with(BASE64, "{,messages[].}images[]", "image");
    private static final SensitiveMembers SENSITIVE =
            SensitiveMembers.NONE.with(PROMPT_TOKENS, "context").with(ANSWER_TOKENS, "context", "**.logprobs");

    /** The output path is the root, because the generate API has its reasoning and its text as top-level members. */
    private static final MessageFormat MESSAGES = MessageFormat.of((block, parts) -> {
                ChatContent.readBlock(block, parts);
                parts.add(block.first("message", "response"));
            })
            .withInstructions("system")
            .withInput("messages", "prompt")
            .withOutput("");

    private static final RequestFormat REQUEST = RequestFormat.of(
                    "model", "options.{temperature,top_p,top_k,frequency_penalty,presence_penalty,seed}")
            .with(Parameter.MAX_TOKENS, "options.num_predict")
            .with(Parameter.REASONING_LEVEL, "think")
            .alsoReading(facts("stream", "format"), Ollama::readRequest);

    private static final JsonSelector LIST = CONTENT.withElements(CONTENT);
    private static final JsonSelector MESSAGE = CONTENT.with(FRAGMENT, "content", "thinking")
            .with(LIST, "tool_calls", "images")
            .withOthers(CONTENT);
    private static final JsonSelector LINE = ErrorReader.EVENT
            .with(FACT, "model", "done", "done_reason", "prompt_eval_count", "eval_count")
            .with(MESSAGE, "message")
            .with(FRAGMENT, "response", "thinking")
            .with(LIST, "logprobs")
            .with(PADDING, "created_at")
            .withOthers(CONTENT);

    private static final Set<String> NO_INFERENCE = Set.of("load", "unload");

    public static final LlmProtocol CHAT = protocol("chat", "chat");
    public static final LlmProtocol GENERATE = protocol("generate", "text_completion");

    private boolean onlyLoaded;

    private static LlmProtocol protocol(String endpoint, String operation) {
        return LlmProtocol.named("ollama_" + endpoint, null, operation)
                .content(FILES, SENSITIVE, MESSAGES)
                .maybeAt("/api/" + endpoint)
                .requests(REQUEST)
                .answers(LINE, Ollama::new);
    }

    @Override
    public Route answered(Route asked) {
        return onlyLoaded ? asked.as(Route.Kind.FREE) : asked;
    }

    @Override
    public Framer.@Nullable Framing framing(byte firstByte) {
        return firstByte == '{' ? NdjsonFramer::new : AnswerReader.super.framing(firstByte);
    }

    @Override
    public void readBody(Json line, MetadataBuilder metadata) {
        Boolean done = line.get("done").flag();
        String model = line.get("model").text();
        metadata.identify(null, model);
        if (done != null && model != null) {
            metadata.recognized();
        }
        Json message = line.get("message");
        metadata.output(message.first("content", "thinking", "tool_calls"));
        metadata.output(line.first("response", "thinking"));
        if (Objects.equals(done, true)) {
            readEnd(line, metadata);
        } else if (done != null) {
            metadata.moreFollows();
        }
    }

    @Override
    public void merge(Json line, AssembledAnswer assembly) {
        mergeMembers(assembly.root(), line, Set.of("response", "thinking"), assembly);
    }

    private static void readRequest(Json request, ParametersBuilder parameters) {
        if (!request.isBlank()) {
            // Ollama streams by default.
            parameters.stream(requireNonNullElse(request.get("stream").flag(), true));
        }
        if (!request.get("format").isBlank()) {
            parameters.outputType("json");
        }
    }

    private void readEnd(Json line, MetadataBuilder metadata) {
        metadata.terminated();
        String reason = line.get("done_reason").text();
        metadata.choice(0, reason);
        Long input = metadata.counts().read(line, "prompt_eval_count");
        Long output = metadata.counts().read(line, "eval_count");
        if (input == null && output == null) {
            onlyLoaded = metadata.usage() == null && reason != null && NO_INFERENCE.contains(reason);
        } else if (metadata.counts().faults().isEmpty()) {
            // Ollama leaves out a count of 0.
            metadata.usage(Counts.of(requireNonNullElse(input, 0L), requireNonNullElse(output, 0L)));
        } else {
            metadata.usage(Counts.ofSides(input, output));
        }
    }

    private static void mergeMembers(JsonObject target, Json source, Set<String> texts, AssembledAnswer assembly) {
        source.members().forEach((name, value) -> {
            if (value instanceof JsonObject && name.equals("message")) {
                mergeMembers(assembly.object(target, name), value, Set.of("content", "thinking"), assembly);
            } else if (value instanceof JsonArray) {
                assembly.addAll(target, name, value);
            } else if (texts.contains(name)) {
                assembly.append(target, name, value);
            } else {
                assembly.set(target, name, value);
            }
        });
    }
}
