package dev.dialtap.internal.protocol.cohere;

import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ANSWER_TOKENS;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.NdjsonFramer;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.openai.ChatContent;
import dev.dialtap.internal.protocol.openai.OpenAiChat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cohere's chat. Version 2 streams server-sent events, and version 1 lines of JSON. Writer serves OpenAI's format at
 * the same path, so an answer with {@code choices} is read as OpenAI's.
 */
public final class CohereChat implements AnswerReader {
    private static final MessageFormat MESSAGES = MessageFormat.of((block, parts) -> {
                parts.addReasoning(block.get("tool_plan"));
                ChatContent.readBlock(block, parts);
            })
            .withInstructions("preamble")
            .withInput("messages", "message")
            .withOutput("message", "text");

    private static final RequestFormat REQUEST = RequestFormat.of()
            .with(Parameter.TOP_P, "p")
            .with(Parameter.TOP_K, "k")
            .or(OpenAiChat.PROTOCOL.requests());

    private static final JsonSelector SUMMARY =
            facts("id", "generation_id", "finish_reason").with(BilledUnits.SELECTOR, "usage", "meta");
    private static final JsonSelector EVENT = ErrorReader.EVENT
            .and(SUMMARY)
            .with(FACT, "index", "event_type", "is_finished")
            .with(SUMMARY.with(CohereDeltas.SELECTOR, "message").with(CONTENT, "error"), "delta")
            .with(FRAGMENT, "text")
            .with(SUMMARY.withOthers(CONTENT), "response")
            .and(OpenAiChat.PROTOCOL.eventSelector());

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("cohere_chat", "cohere", "chat")
            .content(ChatContent.FILES, SensitiveMembers.NONE.with(ANSWER_TOKENS, "**.logprobs"), MESSAGES)
            .maybeAt("/{v2,v1}/chat")
            .requests(REQUEST)
            .answers(EVENT, CohereChat::new);

    private final AnswerReader openAi = new OpenAiChat();
    private boolean isOpenAi;

    @Override
    public Route answered(Route asked) {
        return isOpenAi ? asked.withProtocol(OpenAiChat.PROTOCOL) : asked;
    }

    @Override
    public Framer.@Nullable Framing framing(byte firstByte) {
        return firstByte == '{' ? NdjsonFramer::new : AnswerReader.super.framing(firstByte);
    }

    @Override
    public void readBody(Json event, MetadataBuilder metadata) {
        isOpenAi |= event.get("choices").isKept();
        if (isOpenAi) {
            openAi.readEvent(event, metadata);
            return;
        }
        for (Json summary : List.of(event, event.get("delta"), event.get("response"))) {
            metadata.identify(summary.first("id", "generation_id").text(), null);
            metadata.finished(0, summary.get("finish_reason"));
            BilledUnits.read(summary.first("usage", "meta"), metadata);
        }
        if (typeOf(event).equals("message-start") || typeOf(event).equals("stream-start")) {
            metadata.recognized();
        }
        if (Objects.equals(event.get("is_finished").flag(), false)) {
            metadata.moreFollows();
        }
        metadata.output(
                event.get("text").or(CohereDeltas.output(event.get("delta").get("message"))));
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        if (isOpenAi) {
            openAi.merge(event, assembly);
            return;
        }
        JsonObject answer = assembly.root();
        switch (typeOf(event)) {
            case "message-start" -> assembly.set(answer, "id", event.get("id"));
            case "message-end" -> assembly.setAll(answer, event.get("delta"));
            case "stream-start" -> assembly.set(answer, "generation_id", event.get("generation_id"));
            case "text-generation" -> assembly.append(answer, "text", event.get("text"));
            case "stream-end" -> assembly.setAll(answer, event.get("response"));
            default -> CohereDeltas.merge(event, assembly);
        }
    }

    @Override
    public void complete(JsonObject answer) {
        if (isOpenAi) {
            openAi.complete(answer);
        } else if (answer.get("message") instanceof JsonObject message) {
            message.putIfMissing("role", JsonString.of("assistant"));
        }
    }

    private static String typeOf(Json event) {
        return event.first("type", "event_type").textOrEmpty();
    }
}
