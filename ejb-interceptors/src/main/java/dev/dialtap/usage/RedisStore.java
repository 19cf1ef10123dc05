package dev.dialtap.usage;

import dev.dialtap.status.Faults;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The store that servers share. Each operation is one run of a script. */
final class RedisStore implements Store {
    private final ScriptRunner link;
    private final RedisTrees trees;

    RedisStore(RedisAddress address, Ticker ticker, StoreFailures failures, Faults faults, Limits limits) {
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

    private static ScriptRunner connect(RedisAddress address, Ticker ticker, StoreFailures failures, Faults faults) {
        LettuceThreads threads = new LettuceThreads();
        Duration timeout = address.timeout();
        Function<RedisURI, RedisLink> link =
                uri -> new RedisLink(new LettuceClient(uri, timeout, threads), timeout, ticker, failures, faults);
        return address.cluster()
                ? new RedisCluster(new ClusterLinks(address.nodes(), link, faults), timeout, ticker, failures)
                : link.apply(address.nodes().get(0));
    }
}
