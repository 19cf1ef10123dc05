package dev.dialtap.internal.store.redis;

import dev.dialtap.internal.store.CallKey;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.store.TreePosition;
import dev.dialtap.internal.store.TreeStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Call trees in Redis, one hash each; {@code tree.lua} has the rules. */
final class RedisTrees implements TreeStore {
    private static final StoredRecord SCRIPT = ScriptCall.load("tree.lua");

    private final ScriptRunner link;
    private final int mostCalls;

    RedisTrees(ScriptRunner link, int mostCalls) {
        this.link = link;
        this.mostCalls = mostCalls;
    }

    @Override
    public CompletableFuture<?> issue(CallKey key, Invitation invitation, List<String> collectors, Duration ttl) {
        return link.run(call("issue", key.tree(), key.call(), ttl)
                .with(key.hash())
                .with(ids(invitation.ancestors()))
                .with(invitation.ancestry())
                .with(ids(collectors)));
    }

    @Override
    public CompletableFuture<Admission> join(CallKey key, String call, Duration ttl) {
        return link.run(call("join", key.tree(), call, ttl).with(key.call()).with(key.hash()))
                .thenApply(answer -> answer.size() == 1
                        ? Refusal.valueOf(ScriptCall.text(answer.get(0)))
                        : new Invitation(List.of(ScriptCall.text(answer.get(0)).split(" ")), answer.get(1)));
    }

    @Override
    public CompletableFuture<?> enter(TreePosition place, Duration ttl) {
        return link.run(call("enter", place, ttl).with(ids(place.above())));
    }

    @Override
    public CompletableFuture<?> end(TreePosition place, StoredRecord report, Duration ttl) {
        return link.run(call("finish", place, ttl).with(ids(place.above())).with(report));
    }

    @Override
    public CompletableFuture<Optional<Reports>> collect(TreePosition place, boolean waitIsOver) {
        return link.run(call("collect", place, Duration.ZERO).with(Boolean.toString(waitIsOver)))
                .thenApply(answer -> answer.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new Reports(
                                answer.subList(1, answer.size()),
                                ScriptCall.text(answer.get(0)).equals("complete"))));
    }

    @Override
    public CompletableFuture<?> leave(TreePosition place) {
        return link.run(call("leave", place, Duration.ZERO));
    }

    @Override
    public CompletableFuture<?> keep(TreePosition place, Duration ttl) {
        return link.run(call("keep", place, ttl));
    }

    private ScriptCall call(String operation, TreePosition place, Duration ttl) {
        return call(operation, place.tree(), place.call(), ttl);
    }

    private ScriptCall call(String operation, String tree, String call, Duration ttl) {
        return new ScriptCall(SCRIPT, "dialtap:tree:" + tree)
                .with(operation)
                .with(call)
                .with(ttl.toMillis())
                .with(mostCalls);
    }

    private static String ids(List<String> calls) {
        return String.join(" ", calls);
    }
}
