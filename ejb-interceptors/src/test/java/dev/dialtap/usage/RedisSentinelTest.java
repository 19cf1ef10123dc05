package dev.dialtap.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.call.CallResult;
import dev.dialtap.call.Charges;
import dev.dialtap.call.Ledger;
import dev.dialtap.status.LoggedMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RedisSentinelTest extends StoreContract {
    @RegisterExtension
    final LoggedMessages messages = new LoggedMessages();

    private Redis primary;
    private Redis replica;
    private Redis sentinel;
    private String uri;

    @BeforeAll
    void openStore(@TempDir Path folder) throws IOException {
        String user = "user tap on >secret " + Redis.LEAST_RIGHTS;
        primary = Redis.start(folder, user, "repl-diskless-sync-delay 0");
        replica = Redis.start(folder, user, "replicaof 127.0.0.1 " + primary.port());
        Soon.until(() -> replica.commands().info("replication").contains("master_link_status:up"));
        sentinel = Redis.startSentinel(
                folder,
                "requirepass watch+&out",
                "sentinel monitor usage 127.0.0.1 " + primary.port() + " 1",
                "sentinel down-after-milliseconds usage 2000",
                "sentinel failover-timeout usage 3000");
        Soon.until(() -> sentinel.log().contains("+slave"));
        uri = "redis-sentinel://tap:secret@127.0.0.1:" + sentinel.port() + "?sentinelPassword=watch+%26out#usage";
        open(uri, false, InstantSource.system());
    }

    @AfterAll
    void stopRedis() {
        Stream.of(sentinel, replica, primary).forEach(Redis::close);
    }

    @Nested
    class WhenThePrimaryDies {
        @RegisterExtension
        final Site site = new Site();

        @Test
        void anOpenTreeAndAPendingJobAreBilledExactly() {
            Site.Server server = site.server(uri);
            Ledger.Account root = server.open();
            String key = root.issueKey(Results.ANCESTRY);
            server.settle(server.child(key), Results.model(1));
            Ledger.Account duringFailover = server.child(key);
            CallResult job = server.startJob(Results.queued("resp_1"));
            Soon.until(() -> replica.contents().contains("resp_1"));

            primary.close();
            server.settle(duringFailover, Results.model(20));
            server.call(Results.fetch(Results.finished("resp_1")));

            assertThat(site.entryOf(job).charges().price()).hasToString("5");
            server.settle(server.child(key), Results.model(300));
            Charges charges = site.entryOf(server.settle(root, Results.application("app")))
                    .charges();
            assertThat(charges.price()).hasToString("32.1");
            assertThat(charges.partial()).isFalse();
            assertThat(replica.commands().info("replication")).contains("role:master");
        }
    }
}
