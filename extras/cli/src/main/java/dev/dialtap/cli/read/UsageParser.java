package dev.dialtap.cli.read;

import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads {@code token_usage}, or an element of {@code usage_per_model}. */
final class UsageParser {
    private long prompt;
    private long cached;
    private long cacheWrite;
    private long completion;
    private long reasoning;
    private @Nullable BigDecimal ownPrice;
    private String model = "";

    /** {@code ownPrice} is never {@code price}, which holds the descendants' too. */
    record Usage(Tokens tokens, @Nullable BigDecimal ownPrice, String model) {}

    private UsageParser() {}

    static Usage read(Members in) throws IOException, DamagedLineException {
        UsageParser usage = new UsageParser();
        usage.readObject(in);
        return new Usage(
                new Tokens(usage.prompt, usage.cached, usage.cacheWrite, usage.completion, usage.reasoning),
                usage.ownPrice,
                usage.model);
    }

    private void readObject(Members in) throws IOException, DamagedLineException {
        for (String name = in.first(); name != null; name = in.next()) {
            switch (name) {
                case "prompt_tokens" -> prompt = in.count();
                case "completion_tokens" -> completion = in.count();
                case "prompt_tokens_details", "completion_tokens_details" -> readDetails(in);
                case "deployment_price" -> ownPrice = in.amount();
                case "model" -> model = in.text();
                default -> in.skip();
            }
        }
    }

    private void readDetails(Members in) throws IOException, DamagedLineException {
        for (String name = in.first(); name != null; name = in.next()) {
            switch (name) {
                case "cached_tokens" -> cached = in.count();
                case "cache_write_tokens" -> cacheWrite = in.count();
                case "reasoning_tokens" -> reasoning = in.count();
                default -> in.skip();
            }
        }
    }
}
