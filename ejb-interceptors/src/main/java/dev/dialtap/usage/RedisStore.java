package dev.dialtap.usage;

import org.jspecify.annotations.Nullable;

/** The store that servers share. Each operation is one run of a script. */
final class RedisStore implements Store {
    private final ScriptRunner link;
    private final RedisTrees trees;

    RedisStore(ScriptRunner link, Limits limits) {
        this.link = link;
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
}
