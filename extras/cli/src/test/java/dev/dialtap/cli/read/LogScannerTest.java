package dev.dialtap.cli.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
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
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
                damaged.add(folder.resolve("a") + ":" + number);
            } else {
                text.append(line);
                projects.add(project);
            }
        }
        Path file = Files.write(folder.resolve("a"), Line.bytes(text));

        for (int partBytes : new int[] {text.indexOf("\n") + 1, 37, 100 + random.nextInt(900), 1 << 20}) {
            Queue<String> read = new ConcurrentLinkedQueue<>();
            Progress silent = new Progress(null, InstantSource.system());
            List<String> notes = new ArrayList<>();
            long count = new LogScanner(InputStream.nullInputStream(), true, silent, partBytes)
                    .scan(
                            List.of(file),
                            notes::add,
                            (in, entries) -> entries.forEach(
                                    entry -> read.add(entry.owner().project())));

            assertThat(read).containsExactlyInAnyOrderElementsOf(projects);
            assertThat(count).isEqualTo(damaged.size());
            assertThat(notes).map(message -> message.split(": ", 2)[0]).isEqualTo(damaged);
        }
    }

    @Test
    void whereverTheBufferEndsAnEntryIsTheSame() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            String project = noise(random);
            String tag = noise(random);
            byte[] line = Line.bytes(Line.call(project)
                    .price("0.125")
                    .without("trace")
                    .text("tags/" + tag + "-", tag)
                    .json("claims", "{'a':[1,-2.5e3,true,null,{'b':[]},{}]}")
                    .json("session", "null")
                    .text("assembled_response", noise(random).repeat(random.nextInt(100)))
                    .text("request/body", noise(random)));

            Entry entry = new EntryReader(new ByteArrayInputStream(line), false, new Damage(), 1 + random.nextInt(70))
                    .next(1);

            assertThat(entry).isEqualTo(EntryReader.parse(line));
            assertThat(entry.owner()).isEqualTo(new Entry.Owner(project, "", "", "", Map.of(tag + "-", tag)));
            assertThat(entry.price()).isEqualTo("0.125");
        }
    }

    @Test
    void aLineWithAChangedByteIsDamagedOrReadAsItsJsonTreeSays() throws IOException {
        Random random = new Random(1);
        byte[] whole = Line.bytes(Line.call("atlas").price("12.5").json("claims", "{'a':[true,{'b':[]}]}"));
        int accepted = 0;
        for (int round = 0; round < 5_000; round++) {
            byte[] line = whole.clone();
            line[random.nextInt(line.length - 1)] = (byte) "\"{}[],: x7\0".charAt(random.nextInt(11));
            Entry entry = EntryReader.parse(line);
            if (entry == null) {
                continue;
            }
            JsonNode json = Line.JSON
                    .reader()
                    .with(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
                    .readTree(line);
            assertThat(entry.owner().project()).isEqualTo(json.at("/project/id").asText());
            assertThat(entry.cost())
                    .isEqualByComparingTo(
                            json.at("/token_usage/deployment_price").decimalValue());
            accepted++;
        }
        assertThat(accepted).isBetween(1_000, 4_000);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-12-26T12:00, 2026-12-26T12:00:00Z",
        "2026-12-26 12:00:01.5, 2026-12-26T12:00:01.500Z",
        "2026-12-26T12:00:01.123456789Z, 2026-12-26T12:00:01.123456789Z",
        "2026-12-26T01:00:00+02:00, 2026-12-25T23:00:00Z",
        "2026-12-26,",
        "2026-02-30T12:00:00,",
        "2026-12-26T12:00:00x,",
        "2026-12-26T12:00:00.,",
        "2026-12-26T1,"
    })
    void aTimeIsInUtcUnlessItStatesAnOffsetAndAnInvalidOneIsDamage(String logged, @Nullable Instant expected)
            throws IOException {
        Entry entry = EntryReader.parse(Line.bytes(Line.call("atlas").text("request/time", logged)));

        assertThat(entry == null ? null : entry.time()).isEqualTo(expected);
    }

    @Test
    void aTimeWithAChangedOrMissingCharacterIsDamagedOrReadAsTheJdkReadsIt() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            StringBuilder time = new StringBuilder("2026-12-26T12:30:45.123+02:00");
            time.setCharAt(random.nextInt(time.length()), "0139-:.TZ+x".charAt(random.nextInt(11)));
            time.setLength(time.length() - random.nextInt(2) * random.nextInt(time.length()));

            Entry entry = EntryReader.parse(Line.bytes(Line.call("atlas").text("request/time", time.toString())));

            if (entry != null) {
                assertThat(entry.time())
                        .as("%s", time)
                        .isEqualTo(DateTimeFormatter.ISO_DATE_TIME
                                .withZone(ZoneOffset.UTC)
                                .parse(time, Instant::from));
            }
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

    private static String noise(Random random) {
        return random.ints(random.nextInt(12), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }
}
