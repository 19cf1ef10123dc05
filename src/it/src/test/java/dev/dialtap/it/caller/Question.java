package dev.dialtap.it.caller;

import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.QueryParam;

/** What a test asks the application to do. Every client gets this URL and key, so none looks for its own. */
public class Question {
    public static final String KEY = "dummy-vendor-key";
    public static final String PROMPT = "Where to?";

    @QueryParam("base")
    String base;

    @QueryParam("model")
    @DefaultValue("wren")
    String model;

    @QueryParam("path")
    @DefaultValue("/v1/chat/completions")
    String path;

    /** How many pieces of the answer to read before closing it. */
    @QueryParam("pieces")
    @DefaultValue("100000")
    int pieces;

    @QueryParam("retries")
    int retries;

    @QueryParam("secured")
    boolean secured;

    /** Whether the client is built without its DialTap adapter, as it may be under the agent. */
    @QueryParam("untapped")
    boolean untapped;

    /** Whether an SDK's asynchronous client asks for a stream. */
    @QueryParam("streamed")
    boolean streamed;

    /** Whether a second caller sends a request from a stage of the SDK's future. */
    @QueryParam("shared")
    boolean shared;

    String url() {
        return base + path + "?key=" + KEY;
    }

    String json() {
        return "{\"model\":\"%s\",\"stream\":true,\"messages\":[{\"role\":\"user\",\"content\":\"%s\"}]}"
                .formatted(model, PROMPT);
    }
}
