package dev.dialtap.sample.settings;

import java.util.List;

/** One {@code gateway.keys.<id>}. */
public record ApiKey(String id, String secret, String project, List<String> roles, boolean secured) {
    @Override
    public String toString() {
        return "ApiKey[" + id + "]";
    }
}
