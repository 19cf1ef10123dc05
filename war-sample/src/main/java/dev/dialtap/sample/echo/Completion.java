package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.JsonText;
import java.time.Instant;
import java.util.List;

/** An answer, before it is formatted for an API. */
record Completion(
        String id,
        String model,
        Instant created,
        List<String> chunks,
        boolean truncated,
        long inputTokens,
        long outputTokens) {
    String quotedText() {
        return JsonText.quote(String.join("", chunks));
    }

    long totalTokens() {
        return inputTokens + outputTokens;
    }
}
