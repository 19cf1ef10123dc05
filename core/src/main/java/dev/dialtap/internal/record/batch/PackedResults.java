package dev.dialtap.internal.record.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.batch.BatchResult;
import dev.dialtap.internal.record.RecordJson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A download's results, compressed to some 60 bytes each, so that 100,000 can wait on the heap or in the journal. The
 * component names are part of the stored format.
 *
 * @param chunks each is the deflated JSON of up to {@link #CHUNK} results, in base64
 * @param order a checksum of the results' keys in download order. Downloads with the same checksum have the same chunks
 */
public record PackedResults(List<String> chunks, long order) {
    /** Results per chunk, which is also the most lines that a crash can cause to be written twice. */
    public static final int CHUNK = 200;

    private record Chunk(List<BatchResult> results) {}

    public int size() {
        return chunks.stream().mapToInt(String::length).sum();
    }

    public List<BatchResult> unpack(int chunk) {
        byte[] deflated = Base64.getDecoder().decode(chunks.get(chunk));
        try (InputStream json = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
            return RecordJson.read(json.readAllBytes(), 1, Chunk.class).results();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Packs results as they are read, until {@code takeRoom} refuses more memory. Not thread-safe. */
    static final class Packer implements Consumer<BatchResult> {
        private final IntPredicate takeRoom;
        private final List<BatchResult> unpacked = new ArrayList<>();
        private final CRC32 order = new CRC32();
        // Null once the room has run out.
        private @Nullable List<String> chunks = new ArrayList<>();

        Packer(IntPredicate takeRoom) {
            this.takeRoom = takeRoom;
        }

        @Override
        public void accept(BatchResult result) {
            order.update(result.key().getBytes(UTF_8));
            unpacked.add(result);
            if (unpacked.size() == CHUNK) {
                pack();
            }
        }

        /** Null if the results did not fit. */
        @Nullable
        PackedResults finish() {
            pack();
            return chunks == null ? null : new PackedResults(List.copyOf(chunks), order.getValue());
        }

        private void pack() {
            if (chunks != null && !unpacked.isEmpty()) {
                String chunk = deflate(RecordJson.write((byte) 0, new Chunk(unpacked)));
                chunks.add(chunk);
                chunks = takeRoom.test(chunk.length()) ? chunks : null;
            }
            unpacked.clear();
        }

        private static String deflate(byte[] json) {
            ByteArrayOutputStream deflated = new ByteArrayOutputStream();
            // Use the fastest level, because the application's download waits for the compression.
            Deflater fastest = new Deflater(Deflater.BEST_SPEED);
            try (OutputStream out = new DeflaterOutputStream(deflated, fastest)) {
                out.write(json);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                fastest.end();
            }
            return Base64.getEncoder().encodeToString(deflated.toByteArray());
        }
    }
}
