package dev.dialtap.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.internal.util.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.NonReadableChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockFileTest {
    private static final int SIZE = 1 << 16;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void atAnyMomentTheFileHoldsExactlyWhatWasAddedAndNotRemoved(long seed) throws IOException {
        Random random = new Random(seed);
        Path path = folder.resolve("journal");
        Map<Integer, String> live = new TreeMap<>();
        try (FileChannel channel = PrivateFiles.readAndWrite(path)) {
            BlockFile file = BlockFile.create(channel, SIZE);
            for (int step = 0; step < 600; step++) {
                if (random.nextInt(5) < 3 || live.isEmpty()) {
                    String payload = (step + ",")
                            .repeat(1_000)
                            .substring(0, random.nextBoolean() ? 460 + random.nextInt(16) : random.nextInt(2_000));
                    int block = file.add(step, 1, payload.getBytes(UTF_8), 100);
                    if (block != BlockFile.NONE) {
                        assertThat(live.put(block, payload)).isNull();
                    }
                } else {
                    int block = List.copyOf(live.keySet()).get(random.nextInt(live.size()));
                    file.remove(block);
                    live.remove(block);
                }
                if (step % 20 == 0) {
                    BlockFile.Contents found = read(Files.readAllBytes(path)).orElseThrow();
                    assertThat(found.torn()).isFalse();
                    assertThat(payloads(found)).isEqualTo(live);
                }
            }
            live.keySet().forEach(file::remove);
            assertThat(file.isEmpty()).isTrue();
        }
    }

    @Test
    void damageAnywhereNeverYieldsAWrongItem() throws IOException {
        Path path = folder.resolve("journal");
        Map<Integer, String> added = new TreeMap<>();
        try (FileChannel channel = PrivateFiles.readAndWrite(path)) {
            BlockFile file = BlockFile.create(channel, SIZE);
            for (int item = 0; item < 20; item++) {
                String payload = (item + ";").repeat(30 * item);
                added.put(file.add(item, 1, payload.getBytes(UTF_8), 100), payload);
            }
        }
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            byte[] bytes =
                    Arrays.copyOf(Files.readAllBytes(path), round % 10 == 0 ? 512 + random.nextInt(SIZE - 512) : SIZE);
            for (int flip = 0; flip < 5; flip++) {
                // Mostly among a block's first bytes, where the links are.
                int at = 512 * (1 + random.nextInt(45)) + random.nextInt(random.nextBoolean() ? 44 : 512);
                if (at < bytes.length) {
                    bytes[at] = (byte) random.nextInt(60);
                }
            }
            assertThat(added.entrySet())
                    .containsAll(payloads(read(bytes).orElseThrow()).entrySet());
        }
    }

    @Test
    void aFileIsTornIfItWasCutButNotIfItsCreationWasKilled() throws IOException {
        Path path = folder.resolve("journal");
        // It takes the writes, and cannot be mapped.
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            assertThatThrownBy(() -> BlockFile.create(channel, SIZE)).isInstanceOf(NonReadableChannelException.class);
        }
        assertThat(read(Arrays.copyOf(Files.readAllBytes(path), SIZE / 2)).map(BlockFile.Contents::torn))
                .hasValue(false);

        try (FileChannel channel = PrivateFiles.readAndWrite(path)) {
            BlockFile.create(channel, SIZE);
        }
        assertThat(read(Arrays.copyOf(Files.readAllBytes(path), SIZE / 2)).map(BlockFile.Contents::torn))
                .hasValue(true);
    }

    @Test
    void aShareOfTheFileCanBeKeptFree() throws IOException {
        try (FileChannel channel = PrivateFiles.readAndWrite(folder.resolve("journal"))) {
            BlockFile file = BlockFile.create(channel, SIZE);

            assertThat(IntStream.range(0, 200)
                            .filter(slot -> file.add(slot, 1, new byte[1], 50) != BlockFile.NONE)
                            .count())
                    .isEqualTo(63);
            assertThat(IntStream.range(0, 200)
                            .filter(slot -> file.add(slot, 1, new byte[1], 100) != BlockFile.NONE)
                            .count())
                    .isEqualTo(64);
        }
    }

    private Optional<BlockFile.Contents> read(byte[] image) throws IOException {
        try (FileChannel copy =
                PrivateFiles.readAndWrite(Files.write(Files.createTempFile(folder, "copy", ""), image))) {
            return BlockFile.read(copy);
        }
    }

    private static Map<Integer, String> payloads(BlockFile.Contents contents) {
        return contents.items().stream()
                .collect(Collectors.toMap(
                        BlockFile.Item::block,
                        item -> new String(contents.file().payload(item.block()).orElseThrow(), UTF_8)));
    }
}
