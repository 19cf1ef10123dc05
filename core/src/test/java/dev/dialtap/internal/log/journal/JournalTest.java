package dev.dialtap.internal.log.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.ModelStep;
import dev.dialtap.internal.log.SampleEntries;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.privacy.capture.QueryValues;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.telemetry.metrics.Monitoring;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
    private final Metrics metrics = new Metrics();
    private Instant now = Instant.EPOCH;

    @TempDir
    Path folder;

    @Test
    void adoptsAnotherModulesJournalAfterTenMinutesButNeverAnotherLogs() {
        leaveACall("log", "renamed");
        leaveACall("other log", "shop");

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).isEmpty();
            now = now.plus(Duration.ofMinutes(10));
            assertThat(journal.adoptAbandoned()).hasSize(1);
            assertThat(journal.adoptAbandoned()).isEmpty();
        }
    }

    @Test
    void theTenMinutesStartWhenTheOwnerDies() {
        try (Journal other = open("log", "other")) {
            try (Journal owner = open("log", "shop")) {
                owner.newSlot().ended(SampleEntries.paid("a"));
                assertThat(other.adoptAbandoned()).isEmpty();
                now = now.plus(Duration.ofDays(1));
            }
            assertThat(other.adoptAbandoned()).isEmpty();
            now = now.plus(Duration.ofMinutes(9));
            assertThat(other.adoptAbandoned()).isEmpty();

            try (Journal restarted = open("log", "shop")) {
                assertThat(restarted.adoptAbandoned()).hasSize(1);
            }
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aJournalThatIsDeletedWhileInUseIsReplaced() throws IOException {
        try (Journal journal = open("log", "shop");
                DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Files.delete(file);
            }
            assertThat(journal.adoptAbandoned()).isEmpty();
            journal.newSlot().ended(SampleEntries.paid("a"));
        }

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, true", "0, false", "512, true", "700, false"})
    void aJournalThatIsTruncatedWhileInUseTakesLaterCalls(int length, boolean repairedInTime) throws IOException {
        try (Journal journal = open("log", "shop");
                DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.journal")) {
            JournalSlot before = journal.newSlot();
            before.ended(SampleEntries.paid("before"));
            Path path = files.iterator().next();
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                file.setLength(length);
            }
            assertThat(before.canRecoverBill()).isFalse();
            if (repairedInTime) {
                journal.repair();
            }
            journal.newSlot().ended(SampleEntries.paid("after"));
            // What a kill would leave.
            Files.copy(path, path.resolveSibling(path.getFileName() + "-killed.journal"));

            assertThat(journal.adoptAbandoned())
                    .map(found -> found.ended().record().headers().chatId())
                    .containsExactly("after");
        }
    }

    @Test
    void aDamagedJournalStaysIfNoCopyCanBeSetAside() throws IOException {
        JournalFolder journals = new JournalFolder(folder, "log");
        String module = JournalFolder.prefixFor("shop");
        Path damaged = Files.writeString(journals.resolve(module + "0.journal"), "something else");
        Files.createDirectory(journals.resolve(module + "last.journal.damaged"));

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).isEmpty();
        }

        assertThat(damaged).hasContent("something else");
    }

    @Test
    void anInterruptedThreadSetsADamagedJournalAside() throws IOException {
        JournalFolder journals = new JournalFolder(folder, "log");
        String module = JournalFolder.prefixFor("shop");
        Files.writeString(journals.resolve(module + "0.journal"), "something else");

        try (Journal journal = open("log", "shop")) {
            Thread.currentThread().interrupt();
            try {
                journal.adoptAbandoned();
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
        }

        assertThat(journals.resolve(module + "last.journal.damaged")).hasContent("something else");
    }

    @Test
    void aJournalThatCannotBeOpenedHoldsUpNoOther() throws IOException {
        Files.createDirectory(new JournalFolder(folder, "log").resolve(JournalFolder.prefixFor("shop") + "0.journal"));
        leaveACall("log", "shop");

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).hasSize(1);
        }
    }

    @Test
    void anInterruptedThreadDoesNotCloseTheJournal() {
        try (Journal journal = open("log", "shop")) {
            Thread.currentThread().interrupt();
            journal.newSlot().ended(SampleEntries.paid("interrupted"));
            assertThat(Thread.interrupted()).isTrue();
            journal.newSlot().ended(SampleEntries.paid("later"));
        }

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).hasSize(2);
        }
    }

    @Test
    void aCallInFlightComesBackAsItWasLastDescribed() {
        OpenCall call = new OpenCall(
                new CallRecord.Request("HTTP/2.0", "POST", "/ü?q=😀", Instant.ofEpochMilli(7), true),
                new CallRecord.Trace("t", "s", "p", null),
                new Identity("atlas", "", null, true, "5e"),
                new CapturedHeaders("chat", "", null, null, Map.of("team", "blå")),
                new OpenCall.Deployment("model", List.of("agent", "", "model"), "agent"),
                null);
        try (Journal journal = open("log", "shop")) {
            JournalSlot slot = journal.newSlot();
            slot.open(new OpenCall(
                    call.request(),
                    call.trace(),
                    call.identity(),
                    call.headers(),
                    new OpenCall.Deployment(null, List.of(), null),
                    null));
            slot.open(call);
        }

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).map(Leftover::open).containsExactly(call);
        }
    }

    /** These files are the format. Add one for a new kind of item; never change one. */
    @ParameterizedTest
    @ValueSource(strings = {"ended-as-json.journal", "ended-as-fields.journal"})
    void aJournalOfAnyReleaseIsReadWhole(String stored) throws IOException {
        leaveACall("log", "shop");
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.journal")) {
            Files.write(files.iterator().next(), resource(stored));
        }

        try (Journal journal = open("log", "shop")) {
            List<Leftover> found = journal.adoptAbandoned();

            assertThat(found).hasSize(2);
            CallRecord ended = found.get(0).ended().record();
            assertThat(EntryJson.of(ended, false)).isEqualTo(new String(resource("ended.json"), UTF_8).strip());
            assertThat(ended.answer().billing().steps())
                    .containsExactly(new ModelStep("advisor", "owl", Counts.of(0, 5)));
            assertThat(found.get(0).ended().lease())
                    .isEqualTo(new EndedCall.Lease(new EndedCall.Job("file", "slot"), "holder"));
            assertThat(found.get(1).open())
                    .isEqualTo(new OpenCall(
                            ended.request(),
                            ended.trace(),
                            ended.identity(),
                            ended.headers(),
                            new OpenCall.Deployment("wren", List.of("agent", "wren"), "agent"),
                            "openai_chat_completions"));
        }
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = JournalTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }

    private void leaveACall(String log, String module) {
        try (Journal journal = open(log, module)) {
            journal.newSlot().ended(SampleEntries.paid("a"));
        }
    }

    private Journal open(String log, String module) {
        return new Journal(
                new JournalFolder(folder, log),
                module,
                1 << 16,
                QueryValues::keepHarmlessByDefault,
                new Monitoring(metrics, () -> now));
    }
}
