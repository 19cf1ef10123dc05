package dev.dialtap.internal.store.redis;

import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.store.Store;
import dev.dialtap.internal.store.StoreFailures;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.TreeStore;
import dev.dialtap.internal.util.Scheduler;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The store that servers share. Each operation is one run of a script. */
public final class RedisStore implements Store {
    private final ScriptRunner link;
    private final RedisTrees trees;

    public RedisStore(RedisAddress address, Scheduler ticker, StoreFailures failures, FaultReporter faults, StoreLimits limits) {
        link = connect(address, ticker, failures, faults);
        trees = new RedisTrees(link, limits.treeSize());
    }

    @Override
    public TreeStore trees() {
        return trees;
    }

    @Override
    public RedisJobs jobs(@Nullable String namespace) {
        return new RedisJobs(link, namespace);
    }

    @Override
    public boolean isUp() {
        return link.isUp();
    }

    @Override
    public boolean isPartlyUp() {
        return link.isPartlyUp();
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public void close() {
        link.close();
    }

    private static ScriptRunner connect(RedisAddress address, Scheduler ticker, StoreFailures failures, FaultReporter faults) {
        LettuceThreads threads = new LettuceThreads();
        Duration timeout = address.timeout();
        Function<RedisURI, RedisConnection> link =
                uri -> new RedisConnection(new LettuceClient(uri, timeout, threads), timeout, ticker, failures, faults);
        return address.cluster()
                ? new RedisCluster(new ClusterConnections(address.nodes(), link, faults), timeout, ticker, failures)
                : link.apply(address.nodes().get(0));
    }
}
