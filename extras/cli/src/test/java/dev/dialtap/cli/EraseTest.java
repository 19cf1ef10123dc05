package dev.dialtap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.log.file.LogFile;
import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.file.Roller;
import dev.dialtap.internal.log.file.WriteLock;
import dev.dialtap.internal.log.retention.Draft;
import dev.dialtap.internal.settings.RetentionSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import dev.dialtap.internal.util.LockedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest {
    @TempDir
    Path folder;

    private static Line callOf(String user) {
        return Line.call("atlas")
                .price("0.10")
                .text("user/id", user)
                .text("session/id", "session-" + user)
                .text("claims/email", "secret-" + user)
                .text("headers/X-Note", "secret-" + user)
                .text("request/uri", "/chat?api-version=1&question=secret-" + user)
                .text("response/upstream_uri", "https://up/chat?question=secret-" + user)
                .text("request/body", "secret-" + user)
                .text("response/body", "secret-" + user)
                .text("assembled_response", "secret-" + user);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--user=ada", "--user= ada ", "--user=customer", "--session=session-ada", "--project=hers"})
    void onlyTheSubjectsBodiesQueryClaimsAndHeadersGo(String whose) throws IOException {
        Line hers = callOf("ada").text("end_user/id", "customer").text("project/id", "hers");
        String other = callOf("adam").toString();
        Path log = Files.write(liveLog(), Line.bytes("\uFEFF", hers.toString().replace("\n", "\r\n"), "\n", other));
        Path rolled = Files.write(folder.resolve("a.log.2026-12-25.1.gz"), Line.gzip(Line.bytes(other, hers)));
        String before = Tool.run("report", "--by=user,session", folder).out();

        Tool run = Tool.run("erase", whose, folder);

        assertThat(run.out()).contains("Entries erased: 2.");
        assertThat(run.exit()).isZero();
        try (InputStream unpacked = RolledFile.open(rolled)) {
            for (String text : List.of(Files.readString(log), new String(unpacked.readAllBytes(), UTF_8))) {
                assertThat(text).contains(other, "\"bodies_omitted\":\"erased\"}");
                assertThat(text.replace(other, "")).doesNotContain("secret", "claims", "headers");
            }
        }
        assertThat(Files.readString(log)).startsWith("\uFEFF{").contains("}\r\n\n");
        assertThat(Tool.run("report", "--by=user,session", folder).out()).isEqualTo(before);
        assertThat(Tool.run("erase", whose, folder).out()).contains("Entries erased: 0. Erased before: 2.");
    }

    @Test
    void removesAQueryThatAnEarlierReleaseDidNotErase() throws IOException {
        Line hers = Line.call("atlas")
                .text("request/uri", "/chat?api-version=1&question=secret")
                .text("bodies_omitted", "erased");
        Path log = Files.write(liveLog(), Line.bytes(hers));

        assertThat(Tool.run("erase", "--project=atlas", folder).out()).contains("Entries erased: 1.");
        assertThat(Files.readString(log)).contains("/chat?api-version=1&question=***");
    }

    @Test
    void aSessionTakesTheCallsBelowItsOwnAndNoOthersOfTheirTrace() throws IOException {
        Path rolled = Files.write(
                folder.resolve("a.log.2026-12-25.1"),
                Line.bytes(
                        inTree("grandchild", "other-trace", "c", "b").text("trace/root_trace_id", "shared"),
                        inTree("child", "shared", "b", "a")));
        String others = inTree("cousin", "shared", "e", "d").toString()
                + inTree("uncle", "shared", "d", "").text("session/id", "his")
                + inTree("unrelated", "000", "000", "000");
        Path log = Files.write(
                liveLog(),
                Line.bytes(
                        others,
                        inTree("root", "shared", "a", "").text("session/id", "hers"),
                        inTree("untraced", "000", "000", "000").text("session/id", "hers")));

        assertThat(Tool.run("erase", "--session=hers", folder).out()).contains("Entries erased: 4.");
        assertThat(Files.readString(rolled) + Files.readString(log).replace(others, ""))
                .doesNotContain("secret");
        assertThat(Files.readString(log)).startsWith(others);
    }

    private static Line inTree(String name, String trace, String span, String parent) {
        return callOf(name)
                .without("session")
                .text("trace/trace_id", trace)
                .text("trace/core_span_id", span)
                .text("trace/core_parent_span_id", parent);
    }

    @Test
    void aDryRunChangesNothing() throws IOException {
        byte[] text = Line.bytes(callOf("ada"), callOf("bob"));
        Path log = Files.write(liveLog(), text);

        assertThat(Tool.run("erase", "--user=ada", "--dry-run", folder).out()).contains(log + ": 1", "to erase: 1");
        assertThat(log).hasBinaryContent(text);
    }

    @Test
    void aFileKeepsItsTimeAndCanKeepEmptyBodies() throws IOException {
        Path log = Files.write(liveLog(), Line.bytes(callOf("ada")));
        FileTime written = FileTime.fromMillis(1_700_000_000_000L);
        Files.setLastModifiedTime(log, written);

        Tool.run("erase", "--user=ada", "--empty-bodies", log);

        assertThat(Files.getLastModifiedTime(log)).isEqualTo(written);
        assertThat(Line.JSON.readTree(log.toFile()).at("/request/body").textValue())
                .isEmpty();
    }

    @Test
    void aLogWithoutLocksNeedsTheOfflineOption() throws IOException {
        Path log = Files.write(folder.resolve("copy.jsonl"), Line.bytes(callOf("ada")));

        Tool refused = Tool.run("erase", "--user=ada", log);
        assertThat(refused.err()).contains("--offline", "incomplete");
        assertThat(refused.exit()).isOne();
        assertThat(log).content().contains("secret");

        assertThat(Tool.run("erase", "--user=ada", "--offline", log).exit()).isZero();
        assertThat(log).content().doesNotContain("secret");
        assertThat(folder.toFile().list()).containsExactly("copy.jsonl");
    }

    @Test
    void whatCannotBeErasedStaysAndIsNamed() throws IOException {
        String torn = callOf("ada").toString().substring(0, 200);
        Path log = Files.write(liveLog(), Line.bytes(callOf("ada"), torn, "\n", torn));
        Files.writeString(folder.resolve("a.log.torn"), "{\n" + torn + "\n");
        byte[] packed = Line.gzip(Line.bytes(callOf("ada"), callOf("x").text("request/body", "x".repeat(200_000))));
        byte[] cut = Arrays.copyOf(packed, packed.length - 4);
        Path rolled = Files.write(folder.resolve("a.log.2026-12-25.1.gz"), cut);

        Tool run = Tool.run("erase", "--user=ada", folder);

        assertThat(run.err()).contains("a.log:2:", "a.log:3:", "a.log.torn:2:", "1.gz cannot be erased", "incomplete");
        assertThat(log).content().contains("erased").endsWith(torn + "\n" + torn);
        assertThat(rolled).hasBinaryContent(cut);
        assertThat(Draft.of(LogFolder.of(log)).path()).doesNotExist();
        assertThat(run.exit()).isOne();
    }

    @Test
    void anEntryThatCannotBeRewrittenIsReported() throws IOException {
        Files.writeString(liveLog(), callOf("ada").toString().replace("\"secret", "\"\\x"));

        Tool run = Tool.run("erase", "--user=ada", folder);

        assertThat(run.err()).contains("1 of the entries could not be rewritten", "incomplete");
        assertThat(run.exit()).isEqualTo(3);
    }

    @Test
    void anEmptyIdIsRefused() {
        assertThat(Tool.run("erase", "--user", " ", folder).err()).contains("is empty");
    }

    @Test
    void waitsForRetentionsLock() throws Exception {
        Path log = Files.write(liveLog(), Line.bytes(callOf("ada")));
        Process tool;
        try (LockedFile retention = LogFolder.of(log).tryLock("retention")) {
            tool = Tool.process("64m", "erase", "--user=ada", folder).start();
            assertThat(tool.errorReader().readLine()).startsWith("Waiting for the retention lock");
            assertThat(log).content().contains("secret");
        }

        assertThat(tool.waitFor()).isZero();
        assertThat(log).content().doesNotContain("secret");
    }

    @Test
    void aLogThatRollsAfterTheSearchIsErasedUnderItsNewName() throws Exception {
        Path log = Files.write(liveLog(), Line.bytes(callOf("ada")));
        Path rolled = folder.resolve("a.log.2026-12-26.1");
        Process tool;
        try (LockedFile retention = LogFolder.of(log).tryLock("retention")) {
            tool = Tool.process("64m", "erase", "--user=ada", log).start();
            assertThat(tool.errorReader().readLine()).startsWith("Waiting");
            Files.move(log, rolled);
            Files.createFile(log);
        }

        assertThat(tool.waitFor()).isZero();
        assertThat(rolled).content().contains("erased").doesNotContain("secret");
    }

    @Test
    void aKillLeavesEveryLineAndTheNextRunFinishes() throws Exception {
        Path log = Files.write(liveLog(), largeLog(400));
        Path draft = Draft.of(LogFolder.of(log)).path();
        String before = Tool.run("report", folder).out();
        Process tool = Tool.process("64m", "erase", "--user=ada", folder).start();

        while (!Files.exists(draft) && tool.isAlive()) {
            Thread.onSpinWait();
        }
        tool.destroyForcibly().waitFor();

        assertThat(Tool.run("report", folder).out()).isEqualTo(before);
        assertThat(Tool.run("erase", "--user=ada", folder).exit()).isZero();
        assertThat(Tool.run("report", folder).out()).isEqualTo(before);
        assertThat(log).content().doesNotContain("secret-ada");
        assertThat(draft).doesNotExist();
    }

    /** The module's own writer appends, and rolls once the draft is begun, for as long as the tool runs. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerThatWritesMeanwhileLosesNoLine(boolean rolls) throws Exception {
        Path log = Files.write(liveLog(), largeLog(400));
        LogFolder state = LogFolder.of(log);
        LogFile server = writer(log, Long.MAX_VALUE);
        Process tool = Tool.process("64m", "erase", "--user=ada", folder).start();

        int written = 0;
        boolean toRoll = rolls;
        for (int afterwards = 0; afterwards < 3; afterwards += tool.isAlive() ? 0 : 1) {
            if (toRoll && Files.exists(Draft.of(state).path())) {
                toRoll = false;
                LogFile rolling = writer(log, 1);
                try (WriteLock lock = new WriteLock(state)) {
                    lock.acquire();
                    rolling.prepare(0);
                    rolling.close(0);
                }
            }
            byte[] line = Line.bytes(callOf("bob"));
            try (WriteLock lock = new WriteLock(state)) {
                lock.acquire();
                server.prepare(0);
                server.write(line, 0, line.length);
                server.commit();
            }
            written++;
            tool.waitFor(1, TimeUnit.MILLISECONDS);
        }
        server.close(0);

        Tool report = Tool.run("report", "--by=user", "--format=json", folder);
        assertThat(Line.JSON.readTree(report.out()).at("/total/calls").asInt()).isEqualTo(400 + written);
        assertThat(Line.JSON.readTree(report.out()).get("repeats").asInt()).isZero();
        assertThat(report.exit()).isZero();
        assertThat(tool.exitValue()).isZero();
        assertThat(Tool.run("erase", "--user=ada", "--dry-run", folder).out())
                .contains("to erase: 0. Erased before: 200.");
    }

    private static LogFile writer(Path log, long rollBytes) {
        InstantSource clock = InstantSource.system();
        Roller roller = new Roller(
                new RetentionSettings(rollBytes, false, false, 0, null, null),
                clock,
                new FaultReporter(new Metrics(), clock),
                () -> {});
        return new LogFile(log, roller, false);
    }

    private static byte[] largeLog(int lines) {
        return Line.bytes(IntStream.range(0, lines)
                .mapToObj(at -> callOf(at % 2 == 0 ? "ada" : "bob").text("response/body", "x".repeat(20_000)))
                .toArray());
    }

    private Path liveLog() throws IOException {
        Path log = folder.toRealPath().resolve("a.log");
        Files.createDirectories(LogFolder.of(log).state());
        return log;
    }
}
