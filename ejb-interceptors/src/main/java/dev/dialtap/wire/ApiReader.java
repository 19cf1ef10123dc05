package dev.dialtap.wire;

import dev.dialtap.api.LlmApi;

/** All that is particular to one LLM API. An instance reads one response. */
interface ApiReader {
    static ApiReader of(LlmApi api) {
        return switch (api) {
            case OPENAI_CHAT_COMPLETIONS -> new ChatReader();
            case OPENAI_RESPONSES -> new ResponsesReader();
            case OPENAI_EMBEDDINGS -> new EmbeddingsReader();
            case ANTHROPIC_MESSAGES -> new MessagesReader();
        };
    }

    /** The API's parameters, among those that {@link RequestReader} knows. */
    Shape requestShape();

    /** The facts of an answer that is not streamed. */
    Shape bodyShape();

    /** The facts and the content of an event. */
    Shape eventShape();

    void readBody(Json body, Facts facts);

    /** Reading the same event twice must give the facts of reading it once. */
    void readEvent(Json event, Facts facts);

    /** Adds an event to the answer. Only a {@link Shape#FRAGMENT} may be appended, and its text must decide nothing. */
    void merge(Json event, Assembly assembly);

    /** Gives the merged events the last touches of the API's non-streamed shape. */
    void complete(JsonObject answer);
}
