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
record RedisTrees(ScriptRunner connection, int maxCalls) implements TreeStore {
    private static final StoredRecord SCRIPT = ScriptCall.load("tree.lua");

    @Override
    public CompletableFuture<?> issue(CallKey key, Admitted admitted, List<String> collectors, Duration ttl) {
        String ancestors = ids(admitted.ancestors());
        return run(
                "issue", key.tree(), key.call(), ttl, key.hash(), ancestors, admitted.parentContext(), ids(collectors));
    }

    @Override
    public CompletableFuture<Admission> join(CallKey key, String call, Duration ttl) {
        return run("join", key.tree(), call, ttl, key.call(), key.hash())
                .thenApply(answer -> answer.size() == 1
                        ? Rejected.valueOf(ScriptCall.text(answer.get(0)))
                        : new Admitted(List.of(ScriptCall.text(answer.get(0)).split(" ")), answer.get(1)));
    }

    @Override
    public CompletableFuture<?> enter(TreePosition position, Duration ttl) {
        return run("enter", position.tree(), position.call(), ttl, ids(position.above()));
    }

    @Override
    public CompletableFuture<?> end(TreePosition position, StoredRecord report, Duration ttl) {
        return run("finish", position.tree(), position.call(), ttl, ids(position.above()), report);
    }

    @Override
    public CompletableFuture<Optional<Reports>> collect(TreePosition position, boolean waitIsOver) {
        return run("collect", position.tree(), position.call(), Duration.ZERO, waitIsOver)
                .thenApply(answer -> answer.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new Reports(
                                answer.subList(1, answer.size()),
                                ScriptCall.text(answer.get(0)).equals("complete"))));
    }

    @Override
    public CompletableFuture<?> leave(TreePosition position) {
        return run("leave", position.tree(), position.call(), Duration.ZERO);
    }

    @Override
    public CompletableFuture<?> keep(TreePosition position, Duration ttl) {
        return run("keep", position.tree(), position.call(), ttl);
    }

    private CompletableFuture<List<StoredRecord>> run(
            String operation, String tree, String call, Duration ttl, Object... arguments) {
        return connection.run(new ScriptCall(SCRIPT, "dialtap:tree:" + tree)
                .with(operation, call, ttl, maxCalls)
                .with(arguments));
    }

    private static String ids(List<String> calls) {
        return String.join(" ", calls);
    }
}
