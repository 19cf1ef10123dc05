package dev.dialtap.internal.store.redis;

import static dev.dialtap.internal.store.TestRecords.fetch;
import static dev.dialtap.internal.store.TestRecords.finished;
import static dev.dialtap.internal.store.TestRecords.queued;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.store.TestServers;
import dev.dialtap.internal.store.job.JobHead;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import io.lettuce.core.cluster.SlotHash;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** An outage of one primary of a cluster affects only its own slots. */
class RedisClusterOutageTest {
    private static final Queue<Cluster> UNUSED = new ArrayDeque<>();

    @RegisterExtension
    final LoggedMessages messages = new LoggedMessages();

    @RegisterExtension
    final TestServers servers = new TestServers();

    private Cluster cluster;

    /** Each test damages a cluster of its own. They are started together, so that their warm-ups overlap. */
    @BeforeAll
    static void startClusters(@TempDir Path folder) throws IOException {
        for (Method method : RedisClusterOutageTest.class.getDeclaredMethods()) {
            if (method.isAnnotationPresent(Test.class)) {
                UNUSED.add(new Cluster(folder));
            }
        }
    }

    @AfterAll
    static void stopUnusedClusters() {
        UNUSED.forEach(Cluster::close);
        UNUSED.clear();
    }

    @BeforeEach
    void takeCluster() {
        cluster = UNUSED.remove();
        cluster.ready();
    }

    @AfterEach
    void stopCluster() {
        servers.stop();
        cluster.close();
    }

    @Test
    void aPrimaryThatIsDeadAtStartupIsUsedOnceItIsBack() throws IOException {
        cluster.nodes.get(0).close();
        TestServers.Server server = servers.starting(cluster.uri(), true);

        assertBills(server, idOn(1));
        assertBills(server, idOn(2));
        assertThatThrownBy(() -> server.moduleStore.jobs().find(idOn(0))).isInstanceOf(StoreUnavailableException.class);
        assertThat(server.application.storeState()).isEqualTo("down");

        Redis back = cluster.nodes.get(0).restart();
        Eventually.until(() -> back.commands().clusterInfo().contains("cluster_state:ok"));
        assertBills(server.connected(), idOn(0));
    }

    @Test
    void theScanPassesOverAPrimaryThatHasDied() {
        TestServers.Server server = servers.starting(cluster.uri(), true).connected();
        int dead = Cluster.primaryOf(SlotHash.getSlot("jobs-0"));
        List<CallRecord> jobs =
                List.of(server.startJob(queued(idOn((dead + 1) % 3))), server.startJob(queued(idOn((dead + 2) % 3))));

        cluster.nodes.get(dead).close();
        server.scan(job ->
                Optional.of(new ByteArrayInputStream(finished(job.responseId()).getBytes(UTF_8))));

        assertThat(jobs)
                .allSatisfy(job ->
                        assertThat(servers.entryOf(job).charges().price()).hasToString("5"));
    }

    @Test
    void aFailedWriteIsRepeatedWhileAnotherPrimaryIsDead() {
        TestServers.Server server = servers.starting(cluster.uri(), true).connected();
        CallRecord created = server.startJob(queued(idOn(1)));
        cluster.nodes.get(0).close();
        Eventually.until(() -> server.application.storeState().equals("down"));
        Redis full = cluster.nodes.get(1);
        full.commands().configSet("maxmemory", "1");
        server.call(fetch(finished(idOn(1))));
        Eventually.until(() -> full.commands().info("errorstats").contains("errorstat_OOM"));

        full.commands().configSet("maxmemory", "0");

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aReplicaThatTakesOverIsFound() throws IOException {
        Redis replica = cluster.addReplicaOf(cluster.nodes.get(0));
        TestServers.Server server = servers.starting(cluster.uri(), true).connected();
        CallRecord created = server.startJob(queued(idOn(0)));
        Eventually.until(() -> replica.commands().dbsize() == 2);

        cluster.nodes.get(0).close();
        server.call(fetch(finished(idOn(0))));
        replica.commands().clusterFailover(false, true);

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
        server.connected();
    }

    @Test
    void aSilentPrimaryDelaysNoOtherAndItsReplicaIsFound() throws IOException {
        Redis replica = cluster.addReplicaOf(cluster.nodes.get(0));
        TestServers.Server server = servers.timingOutAfter(Duration.ofSeconds(2))
                .starting(cluster.uri(), true)
                .connected();
        CallRecord created = server.startJob(queued(idOn(0)));
        Eventually.until(() -> replica.commands().dbsize() == 2);

        cluster.nodes.get(0).silence();
        assertThatThrownBy(() -> server.moduleStore.jobs().find(idOn(0))).isInstanceOf(StoreUnavailableException.class);
        assertBills(server, idOn(1));
        server.call(fetch(finished(idOn(0))));
        replica.commands().clusterFailover(false, true);

        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }

    @Test
    void aSlotThatMovesIsFollowedWithoutAFailure() {
        TestServers.Server server = servers.starting(cluster.uri(), true).connected();
        String id = idOn(0);
        Redis from = cluster.nodes.get(0);
        Redis to = cluster.nodes.get(1);
        String target = to.commands().clusterMyId();
        to.commands().clusterSetSlotImporting(slotOf(id), from.commands().clusterMyId());
        from.commands().clusterSetSlotMigrating(slotOf(id), target);
        // Reading a shard's index names one key, so Redis lets the importing node answer.
        server.scan();
        Eventually.until(() -> to.commands().info("commandstats").contains("cmdstat_asking"));

        to.commands().clusterSetSlotNode(slotOf(id), target);
        from.commands().clusterSetSlotNode(slotOf(id), target);

        assertBills(server, id);
        assertThat(to.contents()).contains(id);
        assertThat(server.count(MetricId.STORE_FAILURES)).isZero();
    }

    private void assertBills(TestServers.Server server, String id) {
        assertThat(server.moduleStore.jobs().find(id)).isEmpty();
        CallRecord created = server.startJob(queued(id));
        server.call(fetch(finished(id)));
        assertThat(servers.entryOf(created).charges().price()).hasToString("5");
    }

    /** A response id whose job that node stores. */
    private static String idOn(int node) {
        return IntStream.range(0, 1000)
                .mapToObj(number -> "resp_" + number)
                .filter(id -> Cluster.primaryOf(slotOf(id)) == node)
                .findFirst()
                .orElseThrow();
    }

    private static int slotOf(String id) {
        return SlotHash.getSlot("jobs-" + JobHead.fileOf(id).charAt(0));
    }
}
