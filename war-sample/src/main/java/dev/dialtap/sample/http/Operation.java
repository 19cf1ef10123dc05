package dev.dialtap.sample.http;

/** A vendor's operation that the gateway serves. */
public enum Operation {
    CHAT("POST", "/chat/completions"),
    EMBEDDINGS("POST", "/embeddings"),
    RESPONSES("POST", "/responses"),
    COMPACT("POST", "/responses/compact"),
    INPUT_TOKENS("POST", "/responses/input_tokens"),
    FETCH_RESPONSE("GET", "/responses/{id}"),
    CANCEL_RESPONSE("POST", "/responses/{id}/cancel"),
    DELETE_RESPONSE("DELETE", "/responses/{id}"),
    OPENAI_MODELS("GET", "/models"),
    MESSAGES("POST", "/messages"),
    COUNT_TOKENS("POST", "/messages/count_tokens"),
    ANTHROPIC_MODELS("GET", "/models");

    private final String method;
    private final String path;

    Operation(String method, String path) {
        this.method = method;
        this.path = path;
    }

    public String method() {
        return method;
    }

    /** The path to append to an upstream's base URL. */
    public String path() {
        return path;
    }

    public boolean isAnthropic() {
        return this == MESSAGES || this == COUNT_TOKENS || this == ANTHROPIC_MODELS;
    }

    /** Whether the vendor charges for it. */
    public boolean isBilled() {
        return this == CHAT || this == EMBEDDINGS || this == RESPONSES || this == COMPACT || this == MESSAGES;
    }
}
