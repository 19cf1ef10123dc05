package dev.dialtap.sample.http;

/** An API that the gateway serves. */
public enum Api {
    CHAT("/chat/completions"),
    EMBEDDINGS("/embeddings"),
    RESPONSES("/responses"),
    MESSAGES("/messages");

    private final String path;

    Api(String path) {
        this.path = path;
    }

    /** What follows an upstream's base URL. */
    public String path() {
        return path;
    }
}
