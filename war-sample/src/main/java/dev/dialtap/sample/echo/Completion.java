package dev.dialtap.sample.echo;

import dev.dialtap.sample.http.JsonText;
import java.time.Instant;
import java.util.List;

/** An answer, before it is put in the shape of an API. */
record Completion(
        String id,
        String model,
        Instant created,
        List<String> pieces,
        boolean cut,
        long inputTokens,
        long outputTokens) {
    String quotedText() {
        return JsonText.quote(String.join("", pieces));
    }

    long totalTokens() {
        return inputTokens + outputTokens;
    }
}
