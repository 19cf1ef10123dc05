package dev.dialtap.internal.store.memory;

import static dev.dialtap.internal.store.TestRecords.ANCESTRY;
import static dev.dialtap.internal.store.TestRecords.application;
import static dev.dialtap.internal.store.TestRecords.model;
import static dev.dialtap.internal.store.TestRecords.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.NestingLimitException;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.store.TestRecords;
import dev.dialtap.internal.store.TestServers;
import dev.dialtap.internal.store.tree.CallNode;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits of what one server holds, and what becomes of it at shutdown. */
class MemoryLimitsTest {
    private static final long PLENTY = 10_000_000;

    @RegisterExtension
    final LoggedMessages messages = new LoggedMessages();

    @RegisterExtension
    final TestServers servers = new TestServers();

    @Test
    void stoppingAModuleWritesItsOwnJobsAsAborted() {
        TestServers.Server server = servers.server(null);
        TestServers.Server neighbour = servers.beside(server);
        CallRecord own = server.startJob(queued("resp_1"));
        neighbour.startJob(queued("resp_2"));

        server.moduleStore.close();

        assertThat(server.application.storeState()).isEqualTo("memory");
        assertThat(servers.entries()).hasSize(1);
        assertThat(servers.entryOf(own).response().outcome())
                .isEqualTo(new Outcome(Outcome.Status.ABORTED, "application_stopped"));
        assertThat(servers.entryOf(own).charges().partial()).isTrue();
        assertThat(servers.entryOf(server.call(queued("resp_3"))).charges().partial())
                .isTrue();
    }

    @Test
    void theScanLeavesTheJobsOfAnotherModuleToIt() {
        TestServers.Server server = servers.server(null);
        server.startJob(queued("resp_own"));
        servers.beside(server).startJob(queued("resp_other"));
        Queue<String> asked = new ConcurrentLinkedQueue<>();

        server.scan(job -> {
            asked.add(job.responseId());
            return Optional.empty();
        });

        Eventually.until(() -> asked.size() >= 2);
        assertThat(List.copyOf(asked)).containsOnly("resp_own");
    }

    @Test
    void aFullTreeRefusesAKeyAndNamesTheLimit() {
        TestServers.Server server =
                servers.limitedTo(new StoreLimits(1, 10, PLENTY, PLENTY)).server(null);
        String key = server.open().issueKey(ANCESTRY);
        server.child(key);

        assertThatThrownBy(() -> server.open().join(key))
                .isInstanceOf(NestingLimitException.class)
                .hasMessageContaining("has 1 calls");
    }

    @Test
    void pastTheLimitChildrenInTheProcessStillCountExactly() {
        TestServers.Server server =
                servers.limitedTo(new StoreLimits(2, 10, PLENTY, PLENTY)).server(null);
        CallNode parent = server.open();
        IntStream.range(0, 3).forEach(index -> server.finish(parent.openChild(), model(1)));

        Charges charges =
                servers.entryOf(server.finish(parent, application("app"))).charges();

        assertThat(charges.price()).hasToString("0.3");
        assertThat(charges.descendants()).hasSize(3);
        assertThat(charges.partial()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {102, 5_000, 30_000})
    void manyStepsAreMergedByDeploymentWithExactSums(int steps) {
        TestServers.Server server = servers.server(null);
        CallNode parent = server.open();
        Counts cached = Counts.of(4, 2).with(Quantity.CACHE_READ, 3L);
        Counts withoutTotal = Counts.of(4, 2).with(Quantity.TOTAL, null);
        for (int pair = 0; pair < steps / 2; pair++) {
            server.finish(parent.openChild(), model(1));
            server.finish(parent.openChild(), TestRecords.entry("tool", pair == 0 ? withoutTotal : cached));
        }

        Charges charges =
                servers.entryOf(server.finish(parent, application("app"))).charges();

        long each = steps / 2;
        assertThat(charges.descendants())
                .containsExactly(
                        new Charges.ModelUsage("model", Counts.of(each, 0)),
                        new Charges.ModelUsage(
                                "tool", Counts.of(4 * each, 2 * each).with(Quantity.CACHE_READ, 3 * (each - 1))));
        assertThat(charges.price()).isEqualByComparingTo(BigDecimal.valueOf(each, 1));
        assertThat(charges.partial()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"100, 100, step-99", "5000, 99, _OTHER"})
    void stepsWithNamesOfTheirOwnFillAHundredElementsAtMost(int steps, int elements, String last) {
        TestServers.Server server = servers.server(null);
        CallNode parent = server.open();
        IntStream.range(0, steps)
                .forEach(step -> server.finish(parent.openChild(), TestRecords.entry("step-" + step, Counts.of(2, 1))));

        List<Charges.ModelUsage> listed = servers.entryOf(server.finish(parent, application("app")))
                .charges()
                .descendants();

        assertThat(listed).hasSize(elements).last().extracting("model").isEqualTo(last);
        assertThat(listed.stream().map(Charges.ModelUsage::usage).reduce(Counts::plus))
                .contains(Counts.of(2L * steps, steps));
    }

    @Test
    void aMergedListStillShowsWhichStepItsParentRelays() {
        TestServers.Server server = servers.server(null);
        CallNode parent = server.open();
        IntStream.rangeClosed(1, 200).forEach(tokens -> server.finish(parent.openChild(), model(tokens)));

        Charges charges = servers.entryOf(server.finish(parent, TestRecords.entry("app", Counts.of(200, 0))))
                .charges();

        assertThat(charges.descendants())
                .map(Charges.ModelUsage::usage)
                .containsExactly(Counts.of(19_900, 0), Counts.of(200, 0));
        assertThat(charges.billing().source()).isEqualTo(Billing.Source.CHILDREN);
        assertThat(charges.billing().unpriced()).isNull();
    }

    @Test
    void runawayRecursionStillGivesTheRootItsPrice() {
        TestServers.Server server = servers.server(null);
        Deque<CallNode> stack = new ArrayDeque<>(List.of(server.open()));
        while (stack.size() < 500) {
            stack.push(stack.peek().openChild());
        }

        List<CallRecord> calls =
                stack.stream().map(node -> server.finish(node, model(10))).toList();

        assertThat(servers.entryOf(calls.get(499)).charges().price()).hasToString("500");
        assertThat(servers.entryOf(calls.get(250)).charges().partial()).isTrue();
    }

    @Test
    void pastTheLimitsParentsLoseTheirBodiesAndThenStopWaiting() {
        TestServers.Server server =
                servers.limitedTo(new StoreLimits(10, 2, 1, PLENTY)).server(null);

        List<CallRecord> parents = Stream.generate(server::open)
                .limit(3)
                .peek(CallNode::openChild)
                .map(parent -> server.finish(parent, application("app")))
                .toList();

        assertThat(servers.entryOf(parents.get(2)).charges().partial()).isTrue();
        assertThat(servers.entries()).hasSize(1);
        servers.letPass(TestServers.CHILD_WAIT);
        assertThat(servers.entryOf(parents.get(0)).bodies()).isInstanceOf(Bodies.Kept.class);
        assertThat(servers.entryOf(parents.get(1)).bodies()).isEqualTo(Bodies.Omitted.BUDGET);
    }

    @Test
    void aFullStoreRefusesKeysUntilTreesEnd() {
        TestServers.Server server =
                servers.limitedTo(new StoreLimits(10, 10, PLENTY, 1)).server(null);
        CallNode parent = server.open();
        String key = parent.issueKey(ANCESTRY);

        assertThatThrownBy(() -> server.open().join(key)).isInstanceOf(StoreUnavailableException.class);
        assertThat(server.count(MetricId.STORE_FAILURES)).isEqualTo(1);
        assertThat(messages.all()).singleElement().asString().contains("in-memory store is full");

        servers.entryOf(server.finish(parent, application("app")));
        assertThat(server.open().join(key)).isEmpty();
    }

    @Test
    void aFullStoreTakesJobsWithoutBodiesThenWritesThemAtOnceAndRecovers() {
        TestServers.Server server =
                servers.limitedTo(new StoreLimits(10, 10, PLENTY, 2_500)).server(null);
        CallRecord large = TestRecords.entry("model", null)
                .withBodies(new Bodies.Kept(BodyText.of("x".repeat(10_000)), BodyText.EMPTY, null));
        CallRecord stored =
                server.startJob(TestRecords.creating(large, "alice", TestRecords.stored("resp_1", "queued")));

        assertThat(servers.entryOf(server.call(queued("resp_2"))).charges().partial())
                .isTrue();
        assertThat(messages.all()).singleElement().asString().contains("no room for a background job");

        server.call(TestRecords.fetch(TestRecords.finished("resp_1")));
        assertThat(servers.entryOf(stored).bodies()).isEqualTo(Bodies.Omitted.BUDGET);
        assertThat(servers.entryOf(stored).charges().price()).hasToString("5");
        Eventually.until(() -> server.count(MetricId.DEFERRED) == 0);
        server.startJob(queued("resp_3"));
    }
}
