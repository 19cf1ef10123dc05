package dev.dialtap.usage;

import static dev.dialtap.usage.Results.ANCESTRY;
import static dev.dialtap.usage.Results.application;
import static dev.dialtap.usage.Results.model;
import static dev.dialtap.usage.Results.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.NestingLimitException;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.call.Bodies;
import dev.dialtap.call.CallResult;
import dev.dialtap.call.Charges;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Ledger;
import dev.dialtap.call.Outcome;
import dev.dialtap.status.LoggedMessages;
import dev.dialtap.status.Meter;
import dev.dialtap.wire.Text;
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

/** The limits of what one server holds, and what becomes of it at shutdown. */
class InMemoryTest {
    private static final long PLENTY = 10_000_000;

    @RegisterExtension
    final LoggedMessages messages = new LoggedMessages();

    @RegisterExtension
    final Site site = new Site();

    @Test
    void stoppingAModuleWritesItsOwnJobsAsAborted() {
        Site.Server server = site.server(null);
        Site.Server neighbour = site.beside(server);
        CallResult own = server.startJob(queued("resp_1"));
        neighbour.startJob(queued("resp_2"));

        server.accounting.close();

        assertThat(server.stores.state()).isEqualTo("memory");
        assertThat(site.entries()).hasSize(1);
        assertThat(site.entryOf(own).response().outcome())
                .isEqualTo(new Outcome(Outcome.Status.ABORTED, "application_stopped"));
        assertThat(site.entryOf(own).charges().partial()).isTrue();
        assertThat(site.entryOf(server.call(queued("resp_3"))).charges().partial())
                .isTrue();
    }

    @Test
    void theScanLeavesTheJobsOfAnotherModuleToIt() {
        Site.Server server = site.server(null);
        server.startJob(queued("resp_own"));
        site.beside(server).startJob(queued("resp_other"));
        Queue<String> asked = new ConcurrentLinkedQueue<>();

        server.scan(job -> {
            asked.add(job.responseId());
            return Optional.empty();
        });

        Soon.until(() -> asked.size() >= 2);
        assertThat(List.copyOf(asked)).containsOnly("resp_own");
    }

    @Test
    void aFullTreeRefusesAKeyAndNamesTheLimit() {
        Site.Server server = site.limitedTo(new Limits(1, 10, PLENTY, PLENTY)).server(null);
        String key = server.open().issueKey(ANCESTRY);
        server.child(key);

        assertThatThrownBy(() -> server.open().join(key))
                .isInstanceOf(NestingLimitException.class)
                .hasMessageContaining("has 1 calls");
    }

    @Test
    void pastTheLimitChildrenInTheProcessStillCountInThePrice() {
        Site.Server server = site.limitedTo(new Limits(2, 10, PLENTY, PLENTY)).server(null);
        Ledger.Account parent = server.open();
        IntStream.range(0, 3).forEach(index -> server.settle(parent.openChild(), model(1)));

        Charges charges =
                site.entryOf(server.settle(parent, application("app"))).charges();

        assertThat(charges.price()).hasToString("0.3");
        assertThat(charges.descendants()).hasSize(2);
        assertThat(charges.partial()).isTrue();
    }

    @Test
    void runawayRecursionStillGivesTheRootItsPrice() {
        Site.Server server = site.server(null);
        Deque<Ledger.Account> stack = new ArrayDeque<>(List.of(server.open()));
        while (stack.size() < 500) {
            stack.push(stack.peek().openChild());
        }

        List<CallResult> calls =
                stack.stream().map(account -> server.settle(account, model(10))).toList();

        assertThat(site.entryOf(calls.get(499)).charges().price()).hasToString("500");
        assertThat(site.entryOf(calls.get(250)).charges().partial()).isTrue();
    }

    @Test
    void pastTheLimitsWaitingParentsLoseTheirBodiesAndThenTheirWait() {
        Site.Server server = site.limitedTo(new Limits(10, 2, 1, PLENTY)).server(null);

        List<CallResult> parents = Stream.generate(server::open)
                .limit(3)
                .peek(Ledger.Account::openChild)
                .map(parent -> server.settle(parent, application("app")))
                .toList();

        assertThat(site.entryOf(parents.get(2)).charges().partial()).isTrue();
        assertThat(site.entries()).hasSize(1);
        site.letPass(Site.CHILD_WAIT);
        assertThat(site.entryOf(parents.get(0)).bodies()).isInstanceOf(Bodies.Kept.class);
        assertThat(site.entryOf(parents.get(1)).bodies()).isEqualTo(Bodies.Omitted.BUDGET);
    }

    @Test
    void aFullStoreRefusesKeysUntilTreesEnd() {
        Site.Server server = site.limitedTo(new Limits(10, 10, PLENTY, 1)).server(null);
        Ledger.Account parent = server.open();
        String key = parent.issueKey(ANCESTRY);

        assertThatThrownBy(() -> server.open().join(key)).isInstanceOf(StoreUnavailableException.class);
        assertThat(server.count(Meter.STORE_FAILURES)).isEqualTo(1);
        assertThat(messages.all()).singleElement().asString().contains("in-memory store is full");

        site.entryOf(server.settle(parent, application("app")));
        assertThat(server.open().join(key)).isEmpty();
    }

    @Test
    void aFullStoreTakesJobsWithoutBodiesThenWritesThemAtOnceAndRecovers() {
        Site.Server server = site.limitedTo(new Limits(10, 10, PLENTY, 1_500)).server(null);
        Entry large =
                Results.entry("model", null).withBodies(new Bodies.Kept(Text.of("x".repeat(10_000)), Text.EMPTY, null));
        CallResult stored = server.startJob(Results.creating(large, "alice", Results.stored("resp_1", "queued")));

        assertThat(site.entryOf(server.call(queued("resp_2"))).charges().partial())
                .isTrue();
        assertThat(messages.all()).singleElement().asString().contains("no room for a background job");

        server.call(Results.fetch(Results.finished("resp_1")));
        assertThat(site.entryOf(stored).bodies()).isEqualTo(Bodies.Omitted.BUDGET);
        assertThat(site.entryOf(stored).charges().price()).hasToString("5");
        Soon.until(() -> server.count(Meter.DEFERRED) == 0);
        server.startJob(queued("resp_3"));
    }
}
