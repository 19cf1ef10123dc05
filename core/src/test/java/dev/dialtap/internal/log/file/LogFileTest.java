package dev.dialtap.internal.log.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogFileTest {
    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    @TempDir
    Path folder;

    private Instant now = Instant.parse("2026-05-06T23:59:00Z");
    private Duration fileSystemAhead = Duration.ZERO;
    private Path path;
    private LogFile file;

    @BeforeEach
    void nameTheFile() {
        path = folder.resolve("log/a.log");
        file = writerWithClockAhead(Duration.ZERO);
    }

    private LogFile writerWithClockAhead(Duration ahead) {
        return new LogFile(
                path,
                new Roller(
                        TestSettings.log(path, "analytics.rollBytes=10").retention(),
                        () -> now.plus(ahead),
                        new FaultReporter(new Metrics(), () -> now),
                        () -> {}),
                false);
    }

    @AfterEach
    void close() throws IOException {
        file.close(0);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyOwnerAndGroupCanReadIt() throws IOException {
        LogFile.create(path);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .matches("rw-.-----");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path.getParent())))
                .endsWith("---");
    }

    @Test
    void rollsOnANewDay() throws IOException {
        write("old\n");
        now = now.plusSeconds(60);
        write("new\n");

        assertThat(path.resolveSibling("a.log.2026-05-06.1")).hasContent("old");
        assertThat(path).hasContent("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-PT2M", "-P400D", "PT2M", "P400D"})
    void rollsOnceADayWhateverTheFileSystemsClockSaysAndAcrossRestarts(Duration ahead) throws IOException {
        fileSystemAhead = ahead;
        write("a\n");
        now = now.plusSeconds(60);
        write("b\n");
        write("c\n");
        restart();
        write("d\n");
        now = now.plus(Duration.ofDays(1));
        restart();
        write("e\n");

        assertThat(RolledFile.list(path)).hasSize(2);
        assertThat(path.resolveSibling("a.log.2026-05-06.1")).hasContent("a");
        assertThat(path.resolveSibling("a.log.2026-05-07.1")).hasContent("b\nc\nd");
    }

    @Test
    void serversWhoseClocksDisagreeAboutMidnightRollOnceAndBothFollow() throws IOException {
        LogFile early = writerWithClockAhead(Duration.ofMinutes(2));
        write("a\n");
        for (String line : List.of("b\n", "c\n")) {
            writeBatch(early, line);
            writeBatch(file, line);
        }
        now = now.plusSeconds(60);
        write("d\n");

        assertThat(RolledFile.list(path))
                .singleElement()
                .satisfies(rolled -> assertThat(rolled.path()).hasContent("a"));
        assertThat(path).hasContent("b\nb\nc\nc\nd");
    }

    @Test
    void rollsAgainAfterAClockThatWasYearsAheadIsSetRight() throws IOException {
        writeBatch(writerWithClockAhead(Duration.ofDays(999)), "a\n");
        write("b\n");
        now = now.plusSeconds(60);
        write("c\n");

        assertThat(path.resolveSibling("a.log.2026-05-06.1")).hasContent("a\nb");
    }

    @Test
    void theLogOfAnEarlierReleaseIsRolledByItsTime() throws IOException {
        LogFile.create(path);
        Files.setLastModifiedTime(Files.writeString(path, "a\n"), FileTime.from(now.minus(Duration.ofDays(3))));
        write("b\n");

        assertThat(path.resolveSibling("a.log.2026-05-03.1")).hasContent("a");
    }

    @Test
    void aFailedDailyRollIsRetriedAndNamedAfterItsLastEntry() throws IOException {
        write("a\n");
        Path unreadableNote = Files.createDirectories(LogFolder.of(path).state().resolve("last-roll"));
        now = now.plusSeconds(60);
        write("b\n");
        Files.delete(unreadableNote);

        write("c\n");
        write("d\n");

        assertThat(logged.all()).singleElement().asString().contains("cannot roll");
        assertThat(path.resolveSibling("a.log.2026-05-07.1")).hasContent("a\nb");
        assertThat(path).hasContent("c\nd");
    }

    /** Closing makes NFS flush, and lets Windows see a roll. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void theFileIsClosedWhenItsBatchIsCommitted() throws IOException {
        write("a\n");
        assertThat(isOpenInThisProcess()).isTrue();

        file.commit();

        assertThat(isOpenInThisProcess()).isFalse();
    }

    /** A write that throws is repeated, so one that an interrupt ends would bill its lines twice. */
    @Test
    void anInterruptDoesNotFailAWrite() throws IOException {
        file.prepare(0);

        Thread.currentThread().interrupt();
        try {
            assertThat(file.write("a\n".getBytes(UTF_8), 0, 2)).isEqualTo(2);
            file.commit();
        } finally {
            Thread.interrupted();
        }

        assertThat(path).hasContent("a");
    }

    @Test
    void anInterruptedThreadRepairsAndSyncsTheFile() throws IOException {
        write("a\nhalf");

        Thread.currentThread().interrupt();
        try {
            file.prepare(0);
            LogFile.sync(path);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }

        assertThat(Files.readString(path)).isEqualTo("a\n");
        assertThat(path.resolveSibling("a.log.torn")).hasContent("half");
    }

    @Test
    void rollsAtTheSize() throws IOException {
        for (int line = 1; line <= 13; line++) {
            write("line number " + line + "\n");
        }

        assertThat(RolledFile.list(path)).hasSize(12);
        assertThat(path.resolveSibling("a.log.2026-05-06.3")).hasContent("line number 3");
        assertThat(path.resolveSibling("a.log.2026-05-06.12")).hasContent("line number 12");
        assertThat(path).hasContent("line number 13");
    }

    @Test
    void aRolledNameNeverComesBackOrSortsEarlier() throws IOException {
        write("a long first line\n");
        write("a long second line\n");
        Files.delete(path.resolveSibling("a.log.2026-05-06.1"));
        now = now.minus(Duration.ofDays(2));
        write("a long third line\n");
        write("last\n");

        assertThat(RolledFile.list(path))
                .map(rolled -> rolled.name().toString())
                .containsExactly("2026-05-06.2", "2026-05-06.3");
    }

    @Test
    void repairsTheLineOfAnotherWriterThatDied() throws IOException {
        write("a\n");
        Files.writeString(path, "b\nhalf", StandardOpenOption.APPEND);
        write("c\n");

        assertThat(Files.readString(path)).isEqualTo("a\nb\nc\n");
    }

    @Test
    void startsAnewWhenTheFileIsMovedAway() throws IOException {
        write("one\n");
        Path rotated = Files.move(path, folder.resolve("rotated"));
        write("two\n");

        assertThat(rotated).hasContent("one");
        assertThat(path).hasContent("two");
    }

    @Test
    void writesFromTheStartWhenTheFileIsEmptiedInPlace() throws IOException {
        write("one\n");
        Files.write(path, new byte[0]);
        write("two\n");

        assertThat(Files.readString(path)).isEqualTo("two\n");
    }

    @Test
    void takesAnUnfinishedLineBackFromAFileThatWasMovedAway() throws IOException {
        write("one\ntw");
        Path rotated = Files.move(path, folder.resolve("rotated"));

        assertThat(file.prepare(2)).isFalse();
        assertThat(Files.readString(rotated)).isEqualTo("one\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8191, 8192, 20_000})
    void keepsALineThatACrashLeftUnfinishedApart(int length) throws IOException {
        Files.createDirectories(path.getParent());
        Files.writeString(path, "whole\n" + "x".repeat(length));
        file.prepare(0);

        assertThat(Files.readString(path)).isEqualTo("whole\n");
        assertThat(path.resolveSibling("a.log.torn")).hasContent("x".repeat(length));
        assertThat(logged.all()).singleElement().asString().contains("unfinished line of " + length);
    }

    private void write(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        file.prepare(0);
        file.write(bytes, 0, bytes.length);
        Files.setLastModifiedTime(path, FileTime.from(now.plus(fileSystemAhead)));
    }

    private void restart() throws IOException {
        file.close(0);
        file = writerWithClockAhead(Duration.ZERO);
    }

    private static void writeBatch(LogFile writer, String text) throws IOException {
        writer.prepare(0);
        writer.write(text.getBytes(UTF_8), 0, text.length());
        writer.commit();
    }

    private boolean isOpenInThisProcess() throws IOException {
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            if (descriptor.getCanonicalFile().toPath().equals(path.toRealPath())) {
                return true;
            }
        }
        return false;
    }
}
