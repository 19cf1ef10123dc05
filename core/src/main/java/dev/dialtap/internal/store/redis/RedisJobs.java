package dev.dialtap.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.dialtap.internal.store.JobState;
import dev.dialtap.internal.store.JobStore;
import dev.dialtap.internal.store.StoredRecord;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Jobs in Redis; {@code jobs.lua} has the rules. The first hexadecimal digit of a {@link JobStore} "file" is its shard.
 * A shard's files and its index share a cluster hash slot, so that one script can change both, while the shards spread
 * over the nodes. The hash slot does not depend on the namespace.
 */
final class RedisJobs implements JobStore {
    private static final StoredRecord SCRIPT = ScriptCall.load("jobs.lua");
    private static final int SHARDS = 16;
    private static final String ROOT = "dialtap:";

    private final ScriptRunner connection;
    private final String root;

    RedisJobs(ScriptRunner connection, @Nullable String namespace) {
        this.connection = connection;
        root = namespace == null ? ROOT : ROOT + encode(namespace) + ":";
    }

    @Override
    public CompletableFuture<Put> put(Address address, StoredRecord head, StoredRecord entry, Duration ttl) {
        return run("put", address.file(), address.slot(), head, entry, ttl, MAX_SLOTS)
                .thenApply(RedisJobs::readPut);
    }

    @Override
    public CompletableFuture<Put> putBack(Address address, StoredRecord head, StoredRecord entry, Duration ttl) {
        return run("put_back", address.file(), address.slot(), head, entry, ttl, MAX_SLOTS)
                .thenApply(RedisJobs::readPut);
    }

    @Override
    public CompletableFuture<List<StoredHead>> find(String file) {
        return run("find", file).thenApply(answer -> {
            List<StoredHead> jobs = new ArrayList<>();
            for (int at = 0; at < answer.size(); at += 3) {
                jobs.add(new StoredHead(
                        new Address(file, ScriptCall.text(answer.get(at))),
                        answer.get(at + 1),
                        JobState.valueOf(ScriptCall.text(answer.get(at + 2)))));
            }
            return jobs;
        });
    }

    @Override
    public CompletableFuture<Optional<StoredRecord>> claim(Address address, Lease lease) {
        return run("claim", address.file(), address.slot(), lease.holder(), lease.from(), lease.until())
                .thenApply(answer -> answer.stream().findFirst());
    }

    @Override
    public CompletableFuture<?> update(Address address, String holder, StoredRecord entry, Instant leaseUntil) {
        return run("update", address.file(), address.slot(), holder, entry, leaseUntil);
    }

    @Override
    public CompletableFuture<?> complete(Address address, String holder) {
        return run("complete", address.file(), address.slot(), holder);
    }

    @Override
    public CompletableFuture<?> markWritten(Address address, StoredRecord head, Duration ttl) {
        return run("mark_written", address.file(), address.slot(), head, ttl, MAX_SLOTS);
    }

    @Override
    public CompletableFuture<List<String>> pending(String after) {
        return pending(after.isEmpty() ? 0 : shardOf(after), after);
    }

    @Override
    public CompletableFuture<Duration> timeLeft(String file) {
        return run("time_left", file)
                .thenApply(answer -> Duration.ofMillis(Long.parseLong(ScriptCall.text(answer.get(0)))));
    }

    private CompletableFuture<List<String>> pending(int shard, String after) {
        return connection
                .run(new ScriptCall(SCRIPT, prefix(root, shard) + "pending").with("pending", after, PAGE))
                // A shard on a dead node must not hide the shards after it.
                .exceptionallyCompose(failure ->
                        connection.isPartlyUp() ? completedFuture(List.of()) : CompletableFuture.failedFuture(failure))
                .thenCompose(files -> files.isEmpty() && shard + 1 < SHARDS
                        ? pending(shard + 1, after)
                        : completedFuture(files.stream().map(ScriptCall::text).toList()));
    }

    private CompletableFuture<List<StoredRecord>> run(String operation, String file, Object... arguments) {
        String own = prefix(root, shardOf(file));
        String withoutNamespace = prefix(ROOT, shardOf(file));
        ScriptCall call = new ScriptCall(
                SCRIPT, own + "pending", own + file, withoutNamespace + "pending", withoutNamespace + file);
        return connection.run(call.with(operation, file).with(arguments));
    }

    private static Put readPut(List<StoredRecord> answer) {
        return Put.valueOf(ScriptCall.text(answer.get(0)));
    }

    private static int shardOf(String file) {
        return HexFormat.fromHexDigit(file.charAt(0));
    }

    private static String prefix(String root, int shard) {
        return root + "{jobs-" + Integer.toHexString(shard) + "}:";
    }

    /** Escapes a namespace for a Redis key, in which braces, colons and stars have special meanings. */
    private static String encode(String namespace) {
        return URLEncoder.encode(namespace, UTF_8).replace("*", "%2A").replace("%2F", "/");
    }
}
