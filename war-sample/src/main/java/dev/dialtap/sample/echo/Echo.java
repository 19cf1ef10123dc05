package dev.dialtap.sample.echo;

import java.time.Duration;
import java.time.InstantSource;

/** The deployment {@code echo}: not a model, it only repeats the last user message. */
public final class Echo extends BuiltInDeployment {
    public static final String NAME = "echo";

    public Echo(Duration delay, InstantSource clock) {
        super(NAME, delay, clock);
    }

    @Override
    Reply reply(Prompt prompt, Request request) {
        return new Reply(prompt.question(), prompt.tokens(), prompt.question().size());
    }
}
