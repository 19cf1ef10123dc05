package dev.dialtap.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.capture.Identity;
import dev.dialtap.internal.export.SampleEntries;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.record.CallRecord;
import java.io.IOException;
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

class JournalTest {
    private final Metrics metrics = new Metrics();
    private Instant now = Instant.EPOCH;

    @TempDir
    Path folder;

    @Test
    void anotherModulesJournalIsTakenOnlyAfterItsOwnersTurnAndAnotherLogsNever() {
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
    void theOwnersTurnBeginsWhenItDiesHoweverLongTheOtherHasRun() {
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
    void aJournalThatIsDeletedUnderItsServerIsReplaced() throws IOException {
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

    @Test
    void aCallInFlightComesBackAsItWasLastDescribed() {
        OpenCall call = new OpenCall(
                new CallRecord.Request("HTTP/2.0", "POST", "/ü?q=😀", Instant.ofEpochMilli(7), true),
                new CallRecord.Trace("t", "s", "p", null),
                new Identity("atlas", "", null, true, "5e"),
                new CapturedHeaders("chat", "", null, null, Map.of("team", "blå")),
                "model",
                List.of("agent", "", "model"),
                "agent",
                null);
        try (Journal journal = open("log", "shop")) {
            JournalSlot slot = journal.newSlot();
            slot.open(new OpenCall(
                    call.request(), call.trace(), call.identity(), call.headers(), null, List.of(), null, null));
            slot.open(call);
        }

        try (Journal journal = open("log", "shop")) {
            assertThat(journal.adoptAbandoned()).map(Leftover::open).containsExactly(call);
        }
    }

    private void leaveACall(String log, String module) {
        try (Journal journal = open(log, module)) {
            journal.newSlot().ended(SampleEntries.paid("a"));
        }
    }

    private Journal open(String log, String module) {
        return new Journal(folder, 1 << 16, log, module, metrics, new FaultReporter(metrics, () -> now), () -> now);
    }
}
