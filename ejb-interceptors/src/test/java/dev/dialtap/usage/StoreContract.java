package dev.dialtap.usage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.settings.UsageSettings;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meters;
import dev.dialtap.usage.JobStore.Address;
import dev.dialtap.usage.JobStore.Filed;
import dev.dialtap.usage.JobStore.Lease;
import dev.dialtap.usage.JobStore.Put;
import dev.dialtap.usage.TreeStore.Invitation;
import dev.dialtap.usage.TreeStore.Refusal;
import dev.dialtap.usage.TreeStore.Reports;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every store must do. The tests share one store, and keep apart by random ids. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoreContract {
    static final Duration TTL = Duration.ofHours(1);

    private static final int MOST_CALLS = 200;
    private static final Bytes HEAD = bytes("head");
    private static final Bytes ENTRY = new Bytes(new byte[] {0, -1, '\r', '\n', -128});

    Store store;
    TreeStore trees;
    JobStore jobs;
    private Stores stores;

    /** Opens the store that the tests run on: this Redis, or with null the one in memory. */
    void open(String redisUri, boolean cluster, InstantSource clock) {
        Meters meters = new Meters();
        stores = new Stores(meters, new Faults(meters, clock), new Limits(MOST_CALLS, 1, 1, 10_000_000));
        store = stores.open(
                new UsageSettings(
                        name -> Optional.empty(), redisUri, cluster, TTL, Duration.ofSeconds(20), TTL, TTL, TTL, null),
                clock);
        trees = store.trees();
        jobs = store.jobs("shop");
        Soon.until(store::isUp);
    }

    @AfterAll
    void closeStore() {
        stores.close();
    }

    @Test
    void aLiveKeyGivesTheAncestorsAndWhatTheyHandDown() {
        Issuer root = root();

        assertThat(trees.join(root.key(), Place.newCallId(), TTL).join())
                .isEqualTo(new Invitation(List.of(root.place().call()), ENTRY));
    }

    @Test
    void refusesAKeyWithAnotherSecretOrTree() {
        Issuer root = root();

        assertThat(join(CallKey.issuedAt(root.place()))).isEqualTo(Refusal.DEAD_KEY);
        assertThat(join(CallKey.issuedAt(Place.root()))).isEqualTo(Refusal.DEAD_KEY);
        assertThat(collect(root, false)).contains(complete());
    }

    @Test
    void aKeyDiesWithItsCall() {
        Issuer root = root();

        trees.end(root.place(), Bytes.EMPTY, TTL).join();

        assertThat(join(root.key())).isEqualTo(Refusal.DEAD_KEY);
    }

    @Test
    void everyAncestorGetsEachReportInOrderOfArrival() {
        Issuer root = root();
        Issuer middle = issue(childOf(root));
        Place leaf = childOf(middle);

        end(leaf, "leaf");
        end(middle.place(), "middle");

        assertThat(collect(middle, false)).contains(complete("leaf"));
        assertThat(collect(root, false)).contains(complete("leaf", "middle"));
    }

    @Test
    void holdsReportsBackWhileAGrandchildIsOpenUntilTheWaitIsOver() {
        Issuer root = root();
        Issuer middle = issue(childOf(root));
        trees.enter(childOf(middle).nested(), TTL).join();
        end(middle.place(), "middle");

        assertThat(collect(root, false)).isEmpty();
        assertThat(collect(root, true)).contains(new Reports(List.of(bytes("middle")), false));
    }

    @Test
    void repeatingAnyOperationCountsNothingTwice() {
        Issuer root = root();
        Place child = childOf(root);
        Place other = childOf(root);

        trees.join(root.key(), child.call(), TTL).join();
        trees.enter(child, TTL).join();
        end(child, "once");
        end(child, "twice");
        trees.enter(child, TTL).join();
        issue(root.place());

        assertThat(collect(root, false)).as("the other child is still open").isEmpty();
        trees.end(other, Bytes.EMPTY, TTL).join();
        assertThat(collect(root, false)).contains(complete("once"));
        assertThat(collect(root, false)).contains(complete("once"));
    }

    @Test
    void losesNoneOfManyConcurrentReports() {
        Issuer root = root();
        String[] reports = IntStream.range(0, 100).mapToObj(Integer::toString).toArray(String[]::new);

        Stream.of(reports)
                .parallel()
                .map(report -> trees.end(childOf(root), bytes(report), TTL))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(collect(root, false).orElseThrow().records())
                .containsExactlyInAnyOrderElementsOf(complete(reports).records());
    }

    @Test
    void aFullTreeRefusesKeysAndSaysThatOtherCallsAreMissing() {
        Issuer root = root();
        Place last = IntStream.range(0, MOST_CALLS)
                .mapToObj(index -> childOf(root))
                .peek(child -> trees.end(child, Bytes.EMPTY, TTL).join())
                .toList()
                .get(MOST_CALLS - 1);

        assertThat(join(root.key())).isEqualTo(Refusal.TREE_FULL);
        assertThat(collect(root, false)).contains(complete());
        end(last.nested(), "one too many");
        assertThat(collect(root, false)).contains(new Reports(List.of(), false));
    }

    @Test
    void theRecordLastsUntilItsLastCollectorLeavesAndIsNotMadeAgain() {
        Issuer root = root();
        Issuer middle = issue(childOf(root));
        Place early = childOf(middle);
        Place late = childOf(middle);

        trees.leave(root.place()).join();
        trees.leave(root.place()).join();
        end(early, "early");
        assertThat(collect(middle, true).orElseThrow().records()).containsExactly(bytes("early"));

        trees.leave(middle.place()).join();
        end(late, "late");
        assertThat(collect(middle, false)).contains(new Reports(List.of(), false));
    }

    @Test
    void storesAJobOnce() {
        Address address = job();

        assertThat(jobs.put(address, bytes("other"), bytes("other"), TTL).join())
                .isEqualTo(Put.DUPLICATE);
        assertThat(jobs.find(address.file()).join()).containsExactly(new Filed(address, HEAD, true));
        assertThat(claim(address, "a", 0)).contains(ENTRY);
    }

    @Test
    void knowsNothingOfAnotherJob() {
        Address unknown = new Address(Tokens.random(32), Tokens.random(32));

        assertThat(claim(unknown, "a", 0)).isEmpty();
        jobs.complete(unknown, "a").join();
        assertThat(jobs.find(unknown.file()).join()).isEmpty();
    }

    @Test
    void aLeaseKeepsOthersOutUntilItRunsOut() {
        Address address = job();

        assertThat(claim(address, "a", 0)).contains(ENTRY);
        assertThat(claim(address, "a", 0)).contains(ENTRY);
        assertThat(claim(address, "b", 59)).isEmpty();
        assertThat(claim(address, "b", 60)).contains(ENTRY);
        jobs.complete(address, "a").join();
        assertThat(jobs.find(address.file()).join()).containsExactly(new Filed(address, HEAD, true));
    }

    @Test
    void oneOfManyConcurrentClaimsWins() {
        Address address = job();

        assertThat(IntStream.range(0, 50)
                        .parallel()
                        .mapToObj(holder -> claim(address, "holder" + holder, 0))
                        .flatMap(Optional::stream))
                .containsExactly(ENTRY);
    }

    @Test
    void aWrittenJobKeepsOnlyItsHead() {
        Address address = job();
        claim(address, "a", 0);

        jobs.complete(address, "a").join();

        assertThat(claim(address, "a", 999)).isEmpty();
        assertThat(jobs.find(address.file()).join()).containsExactly(new Filed(address, HEAD, false));
        assertThat(allPending()).doesNotContain(address.file());
    }

    @Test
    void keepsALimitedNumberOfJobsWithOneIdApart() {
        Address first = job();
        for (int slot = 1; slot < JobStore.MOST_SLOTS; slot++) {
            assertThat(jobs.put(new Address(first.file(), Tokens.random(32)), HEAD, ENTRY, TTL)
                            .join())
                    .isEqualTo(Put.STORED);
        }
        claim(first, "a", 0);
        jobs.complete(first, "a").join();

        assertThat(jobs.put(new Address(first.file(), Tokens.random(32)), HEAD, ENTRY, TTL)
                        .join())
                .isEqualTo(Put.FULL);
        assertThat(jobs.find(first.file()).join())
                .hasSize(JobStore.MOST_SLOTS)
                .startsWith(new Filed(first, HEAD, false));
        assertThat(allPending()).contains(first.file());
    }

    @Test
    void listsEveryPendingJobOnceOverSeveralPages() {
        List<String> files = new ArrayList<>();
        for (int index = 0; index < 2 * JobStore.PAGE; index++) {
            files.add(job(index % 4 == 0 ? Tokens.random(32) : "77" + Tokens.random(31))
                    .file());
        }

        assertThat(allPending()).containsAll(files).doesNotHaveDuplicates().isSorted();
    }

    record Issuer(Place place, CallKey key) {}

    Issuer root() {
        return issue(Place.root());
    }

    Place childOf(Issuer parent) {
        String call = Place.newCallId();
        Invitation invitation = (Invitation) trees.join(parent.key(), call, TTL).join();
        return new Place(parent.place().tree(), call, invitation.ancestors());
    }

    TreeStore.Admission join(CallKey key) {
        return trees.join(key, Place.newCallId(), TTL).join();
    }

    void end(Place place, String report) {
        trees.end(place, bytes(report), TTL).join();
    }

    Address job() {
        return job(Tokens.random(32));
    }

    Optional<Bytes> claim(Address address, String holder, int second) {
        Instant from = Results.ARRIVAL.plusSeconds(second);
        return jobs.claim(address, new Lease(holder, from, from.plusSeconds(60)))
                .join();
    }

    List<String> allPending() {
        List<String> all = new ArrayList<>();
        for (List<String> page = jobs.pending("").join();
                !page.isEmpty();
                page = jobs.pending(all.get(all.size() - 1)).join()) {
            all.addAll(page);
        }
        return all;
    }

    private Address job(String file) {
        Address address = new Address(file, Tokens.random(32));
        assertThat(jobs.put(address, HEAD, ENTRY, TTL).join()).isEqualTo(Put.STORED);
        return address;
    }

    private Issuer issue(Place place) {
        CallKey key = CallKey.issuedAt(place);
        List<String> ancestors =
                Stream.concat(place.above().stream(), Stream.of(place.call())).toList();
        trees.issue(key, new Invitation(ancestors, ENTRY), List.of(place.call()), TTL)
                .join();
        return new Issuer(place, key);
    }

    private Optional<Reports> collect(Issuer issuer, boolean waitIsOver) {
        return trees.collect(issuer.place(), waitIsOver).join();
    }

    private static Reports complete(String... reports) {
        return new Reports(Stream.of(reports).map(StoreContract::bytes).toList(), true);
    }

    private static Bytes bytes(String text) {
        return new Bytes(text.getBytes(UTF_8));
    }
}
