package dev.dialtap.sample.settings;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * One {@code gateway.deployments.<name>}.
 *
 * @param model the model that is sent upstream; null to pass the caller's on
 * @param includeUsage whether to ask for usage on a streamed chat call that did not
 */
public record Deployment(
        String name,
        URI endpoint,
        @Nullable String apiKey,
        @Nullable String model,
        Type type,
        boolean includeUsage) {
    /** An application gets a per-call key to call back with. */
    public enum Type {
        MODEL,
        APPLICATION
    }

    @Override
    public String toString() {
        return "Deployment[" + name + "]";
    }
}
