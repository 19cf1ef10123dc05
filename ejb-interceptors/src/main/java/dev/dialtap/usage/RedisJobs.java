package dev.dialtap.usage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Jobs in Redis; {@code jobs.lua} has the rules. A file's first hexadecimal digit is its shard. A shard's files and its
 * index share a cluster slot, so that one script changes both, and the shards spread over the nodes.
 */
final class RedisJobs implements JobStore {
    private static final Bytes SCRIPT = ScriptCall.load("jobs.lua");
    private static final int SHARDS = 16;

    private final RedisLink link;

    RedisJobs(RedisLink link) {
        this.link = link;
    }

    @Override
    public CompletableFuture<Put> put(Address address, Bytes head, Bytes entry, Duration ttl) {
        return link.run(call("put", address.file())
                        .with(address.slot())
                        .with(head)
                        .with(entry)
                        .with(ttl.toMillis())
                        .with(MOST_SLOTS))
                .thenApply(answer -> Put.valueOf(ScriptCall.text(answer.get(0))));
    }

    @Override
    public CompletableFuture<List<Filed>> find(String file) {
        return link.run(call("find", file)).thenApply(answer -> {
            List<Filed> jobs = new ArrayList<>();
            for (int at = 0; at < answer.size(); at += 3) {
                jobs.add(new Filed(
                        new Address(file, ScriptCall.text(answer.get(at))),
                        answer.get(at + 1),
                        ScriptCall.text(answer.get(at + 2)).equals("pending")));
            }
            return jobs;
        });
    }

    @Override
    public CompletableFuture<Optional<Bytes>> claim(Address address, Lease lease) {
        return link.run(call("claim", address.file())
                        .with(address.slot())
                        .with(lease.holder())
                        .with(lease.from().toEpochMilli())
                        .with(lease.until().toEpochMilli()))
                .thenApply(answer -> answer.stream().findFirst());
    }

    @Override
    public CompletableFuture<?> complete(Address address, String holder) {
        return link.run(call("complete", address.file()).with(address.slot()).with(holder));
    }

    @Override
    public CompletableFuture<List<String>> pending(String after) {
        return pending(after.isEmpty() ? 0 : shardOf(after), after);
    }

    private CompletableFuture<List<String>> pending(int shard, String after) {
        return link.run(new ScriptCall(SCRIPT, prefix(shard) + "pending")
                        .with("pending")
                        .with(after)
                        .with(PAGE))
                .thenCompose(files -> files.isEmpty() && shard + 1 < SHARDS
                        ? pending(shard + 1, after)
                        : CompletableFuture.completedFuture(
                                files.stream().map(ScriptCall::text).toList()));
    }

    private static ScriptCall call(String operation, String file) {
        String prefix = prefix(shardOf(file));
        return new ScriptCall(SCRIPT, prefix + "pending", prefix + file)
                .with(operation)
                .with(file);
    }

    private static int shardOf(String file) {
        return HexFormat.fromHexDigit(file.charAt(0));
    }

    private static String prefix(int shard) {
        return "dialtap:{jobs-" + Integer.toHexString(shard) + "}:";
    }
}
