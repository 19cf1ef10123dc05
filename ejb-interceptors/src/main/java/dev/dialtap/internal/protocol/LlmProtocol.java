package dev.dialtap.internal.protocol;

import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonObject;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.protocol.anthropic.AnthropicMessagesProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiChatProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiEmbeddingsProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiResponsesProtocol;
import dev.dialtap.api.LlmApi;

/** All that is particular to one LLM API. An instance reads one response. */
public interface LlmProtocol {
    static LlmProtocol of(LlmApi api) {
        return switch (api) {
            case OPENAI_CHAT_COMPLETIONS -> new OpenAiChatProtocol();
            case OPENAI_RESPONSES -> new OpenAiResponsesProtocol();
            case OPENAI_EMBEDDINGS -> new OpenAiEmbeddingsProtocol();
            case ANTHROPIC_MESSAGES -> new AnthropicMessagesProtocol();
        };
    }

    /** The API's parameters, among those that {@link RequestReader} knows. */
    JsonSelector requestShape();

    /** The facts of an answer that is not streamed. */
    JsonSelector bodyShape();

    /** The facts and the content of an event. */
    JsonSelector eventShape();

    void readBody(Json body, MetadataBuilder facts);

    /** Reading the same event twice must give the facts of reading it once. */
    void readEvent(Json event, MetadataBuilder facts);

    /** Adds an event to the answer. Only a {@link JsonSelector#FRAGMENT} may be appended, and its text must decide nothing. */
    void merge(Json event, AssembledAnswer assembly);

    /** Gives the merged events the last touches of the API's non-streamed shape. */
    void complete(JsonObject answer);
}
