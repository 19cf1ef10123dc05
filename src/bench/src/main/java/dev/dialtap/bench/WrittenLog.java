package dev.dialtap.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.json.JsonMapper;

/** The file that a variant logs to. */
record WrittenLog(Path file) {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Returns once that many lines are written, so that the writer's work belongs to the round. */
    void awaitLines(long wanted) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        byte[] piece = new byte[256 * 1024];
        try (InputStream in = Files.newInputStream(file)) {
            for (long lines = 0; lines < wanted && Instant.now().isBefore(deadline); ) {
                int length = in.read(piece);
                for (int at = 0; at < length; at++) {
                    lines += piece[at] == '\n' ? 1 : 0;
                }
                if (length < 0) {
                    Thread.sleep(10);
                }
            }
        }
    }

    boolean holdsExactly(long wanted, Predicate<JsonNode> check) {
        try (MappingIterator<JsonNode> lines =
                JsonMapper.shared().readerFor(JsonNode.class).readValues(file)) {
            long good = 0;
            while (lines.hasNext()) {
                if (!check.test(lines.next())) {
                    return false;
                }
                good++;
            }
            return good == wanted;
        }
    }

    void empty() throws IOException {
        Files.write(file, new byte[0]);
    }
}
