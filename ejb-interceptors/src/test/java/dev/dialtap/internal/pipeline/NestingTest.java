package dev.dialtap.internal.pipeline;

import static dev.dialtap.internal.pipeline.TestRecords.ANCESTRY;
import static dev.dialtap.internal.pipeline.TestRecords.application;
import static dev.dialtap.internal.pipeline.TestRecords.model;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.record.CallResult;
import dev.dialtap.internal.record.Charges;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.Usage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NestingTest extends OnEitherStore {
    @Test
    void aPlainCallIsWrittenAtOnceWithItsPrice() {
        CallResult call = first.call(model(3));

        assertThat(site.entries())
                .containsExactly(call.entry()
                        .withCharges(new Charges(
                                Usage.of(3, 0),
                                new BigDecimal("0.3"),
                                new BigDecimal("0.3"),
                                List.of(),
                                false,
                                Set.of())));
    }

    @Test
    void aParentCarriesItsChildrensPriceButNotTheirTokens() {
        Ledger.Account agent = first.open();
        String key = agent.issueKey(ANCESTRY);
        second.settle(second.child(key), model(10));
        second.settle(second.child(key), model(20));

        Charges charges =
                site.entryOf(first.settle(agent, application("agent"))).charges();

        assertThat(charges)
                .isEqualTo(
                        new Charges(null, null, new BigDecimal("3"), List.of(tokens(10), tokens(20)), false, Set.of()));
        assertThat(site.entries().stream()
                        .map(entry -> entry.charges().usage())
                        .filter(Objects::nonNull)
                        .mapToLong(Usage::totalTokens)
                        .sum())
                .isEqualTo(30);
    }

    @Test
    void aParentWaitsForChildrenThatFinishTogetherOnOtherServers() {
        Ledger.Account parent = first.open();
        String key = parent.issueKey(ANCESTRY);
        Map<Integer, Ledger.Account> children = Map.of(5, first.child(key), 7, second.child(key));

        CallResult call = first.settle(parent, application("app"));
        assertThat(site.entries()).isEmpty();
        assertThat(first.count(MetricId.DEFERRED)).isEqualTo(1);
        Stream.of(5, 7).parallel().forEach(tokens -> second.settle(children.get(tokens), model(tokens)));

        Charges charges = site.entryOf(call).charges();
        assertThat(charges.descendants()).containsExactlyInAnyOrder(tokens(5), tokens(7));
        assertThat(charges.price()).hasToString("1.2");
        assertThat(charges.partial()).isFalse();
    }

    @Test
    void aChildThatOutlastsTheWaitMakesTheSumPartialAndKeepsItsOwnEntry() {
        Ledger.Account parent = first.open();
        Ledger.Account slow = second.child(parent.issueKey(ANCESTRY));
        CallResult call = first.settle(parent, model(1));

        site.letPass(TestServers.CHILD_WAIT);

        Charges charges = site.entryOf(call).charges();
        assertThat(charges.partial()).isTrue();
        assertThat(charges.price()).hasToString("0.1");
        assertThat(site.entryOf(second.settle(slow, model(7))).charges().price())
                .hasToString("0.7");
    }

    @Test
    void aChildInheritsWhatItsParentHandsDown() {
        String key = first.open().issueKey(ANCESTRY);

        assertThat(second.open().join(" " + key + "\r\n")).contains(ANCESTRY);
    }

    @Test
    void refusesTextThatIsNoKeyAndTheKeyOfAnEndedCall() {
        Ledger.Account parent = first.open();
        String key = parent.issueKey(ANCESTRY);
        assertThat(List.of("", "demo-key", key + "0", key.substring(0, key.length() - 1)))
                .allSatisfy(text -> assertThat(second.open().join(text)).isEmpty());

        site.entryOf(first.settle(parent, application("app")));

        assertThat(second.open().join(key)).isEmpty();
    }

    @Test
    void joiningTwiceCountsOnceAndASecondParentIsRefused() {
        Ledger.Account parent = first.open();
        String key = parent.issueKey(ANCESTRY);
        String otherKey = first.open().issueKey(ANCESTRY);
        Ledger.Account child = second.child(key);

        assertThat(parent.issueKey(ANCESTRY)).isEqualTo(key);
        assertThat(child.join(key)).contains(ANCESTRY);
        assertThatThrownBy(() -> child.join(otherKey)).hasMessageContaining("one parent");
        second.settle(child, model(1));
        assertThat(site.entryOf(first.settle(parent, application("app")))
                        .charges()
                        .descendants())
                .containsExactly(tokens(1));
    }

    @Test
    void twoRootsInOneTraceDoNotMix() {
        Ledger.Account one = first.open();
        Ledger.Account other = first.open();
        second.settle(second.child(one.issueKey(ANCESTRY)), model(1));
        second.settle(second.child(other.issueKey(ANCESTRY)), model(2));

        assertThat(site.entryOf(first.settle(one, application("app"))).charges().descendants())
                .containsExactly(tokens(1));
        assertThat(site.entryOf(first.settle(other, application("app")))
                        .charges()
                        .descendants())
                .containsExactly(tokens(2));
    }

    @Test
    void stoppingWritesAWaitingParentWithWhatIsKnown() {
        Ledger.Account parent = first.open();
        String key = parent.issueKey(ANCESTRY);
        first.settle(first.child(key), model(4));
        second.child(key);
        first.settle(parent, application("app"));

        first.accounting.close();

        assertThat(first.entries)
                .last()
                .extracting(entry -> entry.charges())
                .isEqualTo(new Charges(null, null, new BigDecimal("0.4"), List.of(tokens(4)), true, Set.of()));
    }

    /** Calls nest by key or in the process, on either server, and end in any order. */
    @Test
    void everyCallOfARandomTreeCostsTheSumOfItsSubtree() {
        record Node(TestServers.Server server, Ledger.Account account, CallResult result, List<Node> ancestors) {}
        Random random = new Random(5);
        for (int round = 0; round < 8; round++) {
            List<Node> nodes = new ArrayList<>(List.of(new Node(first, first.open(), model(1), List.of())));
            while (nodes.size() < 25) {
                Node parent = nodes.get(random.nextInt(nodes.size()));
                boolean byKey = random.nextBoolean();
                TestServers.Server server = byKey ? List.of(first, second).get(random.nextInt(2)) : parent.server();
                Ledger.Account account = byKey
                        ? server.child(parent.account().issueKey(ANCESTRY))
                        : parent.account().openChild();
                nodes.add(new Node(
                        server,
                        account,
                        model(1L << nodes.size()),
                        Stream.concat(parent.ancestors().stream(), Stream.of(parent))
                                .toList()));
            }
            Collections.shuffle(nodes, random);

            nodes.forEach(node -> node.server().settle(node.account(), node.result()));

            for (Node node : nodes) {
                List<Charges.ModelUsage> below = nodes.stream()
                        .filter(other ->
                                other.ancestors().stream().anyMatch(above -> above.account() == node.account()))
                        .map(other -> new Charges.ModelUsage(
                                "model", other.result().entry().charges().usage()))
                        .toList();
                Charges charges = site.entryOf(node.result()).charges();
                long tokens = charges.usage().totalTokens()
                        + below.stream()
                                .mapToLong(each -> each.usage().totalTokens())
                                .sum();
                assertThat(charges.descendants()).containsExactlyInAnyOrderElementsOf(below);
                assertThat(charges.price()).isEqualByComparingTo(BigDecimal.valueOf(tokens, 1));
                assertThat(charges.partial()).isFalse();
            }
        }
    }

    @Test
    void aCallThatJoinsLateBringsItsEarlierChildrenAlong() {
        Ledger.Account root = first.open();
        Ledger.Account late = second.open();
        second.settle(late.openChild(), model(6));

        assertThat(late.join(root.issueKey(ANCESTRY))).isPresent();
        second.settle(late, application("late"));

        assertThat(site.entryOf(first.settle(root, application("app"))).charges())
                .isEqualTo(new Charges(null, null, new BigDecimal("0.6"), List.of(tokens(6)), false, Set.of()));
    }

    private static Charges.ModelUsage tokens(long count) {
        return new Charges.ModelUsage("model", Usage.of(count, 0));
    }
}
