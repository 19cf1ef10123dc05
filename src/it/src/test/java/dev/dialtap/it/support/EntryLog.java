package dev.dialtap.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Follows an analytics log. Every line that it reads must be strict UTF-8 and JSON, and fit the published schema. */
public final class EntryLog {
    /** The request header whose value becomes {@code chat.id}, by which a test finds its own entries. */
    public static final String CHAT = "X-CONVERSATION-ID";

    public static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final Schema SCHEMA = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(json(Checkout.read("docs/entry.schema.json")));

    private final Path file;
    private final List<JsonNode> entries = new ArrayList<>();
    private long position;

    public EntryLog(Path file) {
        this.file = file;
    }

    public Path file() {
        return file;
    }

    /** Every whole line so far. */
    public synchronized List<JsonNode> entries() {
        if (Files.exists(file)) {
            try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(position);
                take(in.readAllBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return List.copyOf(entries);
    }

    public List<JsonNode> ofChat(String chatId) {
        return entries().stream().filter(inChat(chatId)).toList();
    }

    /** The one entry of a chat, once it is there. */
    public JsonNode await(String chatId) {
        return await(chatId, 1).get(0);
    }

    public List<JsonNode> await(String chatId, int count) {
        return await(inChat(chatId), count);
    }

    /** Waits for that many matching entries, and fails if there are more. */
    public List<JsonNode> await(Predicate<JsonNode> wanted, int count) {
        List<JsonNode> found = new ArrayList<>();
        Patience.until("entries in " + file).untilAsserted(() -> {
            found.clear();
            entries().stream().filter(wanted).forEach(found::add);
            assertThat(found.size()).isGreaterThanOrEqualTo(count);
        });
        assertThat(found.size()).as("matching entries").isEqualTo(count);
        return found;
    }

    /** The entry on a line, checked against the schema. */
    public static JsonNode parse(String line) {
        JsonNode entry = json(line);
        assertThat(SCHEMA.validate(entry)).as("faults against the schema").isEmpty();
        return entry;
    }

    public static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Predicate<JsonNode> inChat(String chatId) {
        return entry -> entry.at("/chat/id").asText().equals(chatId);
    }

    private void take(byte[] bytes) throws CharacterCodingException {
        int start = 0;
        for (int at = 0; at < bytes.length; at++) {
            if (bytes[at] == '\n') {
                entries.add(parse(UTF_8.newDecoder()
                        .decode(ByteBuffer.wrap(bytes, start, at - start))
                        .toString()));
                position += at + 1 - start;
                start = at + 1;
            }
        }
    }
}
