package dev.dialtap.it.probe;

import dev.dialtap.api.Analytics;
import dev.dialtap.api.CurrentCall;
import dev.dialtap.api.Usage;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ConcurrentModificationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** An agent's steps as a plain bean. */
@ApplicationScoped
@Analytics(deployment = "step")
public class Steps {
    @Inject
    CurrentCall current;

    @Inject
    Workers workers;

    public void think(long tokens) {
        current.get().usage(Usage.of(tokens, 0));
    }

    public CompletionStage<Void> thinkLater(long tokens) {
        return CompletableFuture.runAsync(() -> current.get().usage(Usage.of(tokens, 0)), workers);
    }

    public void fail() {
        throw new ConcurrentModificationException("canary-message");
    }
}
