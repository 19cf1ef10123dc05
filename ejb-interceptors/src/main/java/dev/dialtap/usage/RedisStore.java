package dev.dialtap.usage;

/** The store that servers share. Each operation is one run of a script. */
final class RedisStore implements Store {
    private final RedisLink link;
    private final RedisTrees trees;
    private final RedisJobs jobs;

    RedisStore(RedisLink link, Limits limits) {
        this.link = link;
        trees = new RedisTrees(link, limits.treeSize());
        jobs = new RedisJobs(link);
    }

    @Override
    public TreeStore trees() {
        return trees;
    }

    @Override
    public JobStore jobs() {
        return jobs;
    }

    @Override
    public boolean isUp() {
        return link.isUp();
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
