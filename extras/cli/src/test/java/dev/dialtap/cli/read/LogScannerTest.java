package dev.dialtap.cli.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dialtap.cli.Line;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogScannerTest {
    private static final List<String> PIECES =
            List.of("\"", "\\", "\\\\", "\\\"", "}", "{", "\"body\":\"", "\n", "plain text", "€", "😀");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void whereverAFileIsCutEachLineComesOnceAndDamageHasItsNumber(int seed) throws IOException {
        Random random = new Random(seed);
        List<String> projects = new ArrayList<>();
        List<String> damaged = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (int number = 1; number <= 60; number++) {
            String project = noise(random);
            String line = Line.call(project).text("request/body", noise(random)).toString();
            if (random.nextInt(5) == 0) {
                text.append(line, 0, 1 + random.nextInt(line.length() - 3)).append('\n');
                damaged.add("a:" + number);
            } else {
                text.append(line);
                projects.add(project);
            }
        }
        Path file = Files.write(folder.resolve("a"), Line.bytes(text));

        for (int partBytes : new int[] {text.indexOf("\n") + 1, 37, 100 + random.nextInt(900), 1 << 20}) {
            Queue<String> read = new ConcurrentLinkedQueue<>();
            Progress silent = new Progress(null, InstantSource.system());
            Damage damage = new LogScanner(InputStream.nullInputStream(), true, silent, partBytes)
                    .scan(
                            List.of(file),
                            (in, entries) -> entries.forEach(
                                    entry -> read.add(entry.owner().project())))
                    .get(0)
                    .damage();

            assertThat(read).containsExactlyInAnyOrderElementsOf(projects);
            assertThat(damage.describe("a"))
                    .map(message -> message.split(": ", 2)[0])
                    .isEqualTo(damaged);
        }
    }

    @Test
    void slimmingChangesOnlyTheBodiesWhereverTheBufferEnds() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            byte[] line = Line.bytes(Line.call(noise(random))
                    .text("tags/body", noise(random))
                    .text("claims/request/body", noise(random))
                    .text("assembled_response", noise(random).repeat(20))
                    .text("request/body", noise(random))
                    .text("response/body", noise(random)));
            SlimLines lines = new SlimLines(new ByteArrayInputStream(line), 1 + random.nextInt(70));

            assertThat(lines.next()).isTrue();
            assertThat(lines.position()).isEqualTo(line.length);
            JsonNode slim = Line.JSON.readTree(lines.copy());
            assertThat(slim.get("assembled_response").asText()).hasSizeLessThan(9);
            assertThat(withoutBodies(slim)).isEqualTo(withoutBodies(Line.JSON.readTree(line)));
        }
    }

    @Test
    void progressIsDrawnAfterAWhileAndCleared() {
        StringWriter terminal = new StringWriter();
        AtomicLong seconds = new AtomicLong();
        try (Progress progress = new Progress(new PrintWriter(terminal), () -> Instant.ofEpochSecond(seconds.get()))) {
            progress.expect(8_000_000);
            progress.advance(1_000_000);
            seconds.set(1);
            progress.advance(1_000_000);
        }

        assertThat(terminal.toString()).matches("\rRead 2 MB of 8 \\(25%\\) +\r\r +\r");
    }

    private static JsonNode withoutBodies(JsonNode entry) {
        entry.withObject("/request").remove("body");
        entry.withObject("/response").remove("body");
        return ((ObjectNode) entry).without("assembled_response");
    }

    private static String noise(Random random) {
        return random.ints(random.nextInt(12), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }
}
