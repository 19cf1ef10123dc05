package dev.dialtap.sample.stored;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import java.io.IOException;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the ids of newly stored content in a response as it streams by. Ids that the response only echoes from the
 * request are at other JSON paths, and so are ignored.
 */
final class ResponseIds {
    private static final byte[] DATA = "data:".getBytes(US_ASCII);
    private static final int DEEPEST = 10;
    private static final Set<String> PLACES = Set.of(
            // Responses
            "id",
            "output.id",
            "output.container_id",
            "output.content.annotations.file_id",
            // Messages
            "container.id",
            "delta.container.id",
            "content.content.content.file_id",
            "content_block.content.content.file_id",
            // Chat completions
            "choices.message.audio.id",
            "choices.delta.audio.id");

    private final boolean events;
    private final Consumer<String> ids;
    private final Consumer<String> metadataNames;
    private final JsonParser parser;
    // How many bytes of "data:" the current line starts with; -1 if it is no data line.
    private int matched;
    private boolean broken;

    ResponseIds(boolean events, Consumer<String> ids, Consumer<String> metadataNames) throws IOException {
        this.events = events;
        this.ids = ids;
        this.metadataNames = metadataNames;
        parser = JsonFactory.builder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .build()
                .createNonBlockingByteArrayParser();
    }

    void read(byte[] chunk) {
        if (!events) {
            feed(chunk, 0, chunk.length);
            return;
        }
        int data = 0;
        for (int at = 0; at < chunk.length; at++) {
            if (chunk[at] == '\n' || chunk[at] == '\r') {
                feed(chunk, data, matched == DATA.length ? at + 1 : data);
                matched = 0;
            } else if (matched >= 0 && matched < DATA.length) {
                matched = chunk[at] == DATA[matched] ? matched + 1 : -1;
                data = at + 1;
            }
        }
        feed(chunk, data, matched == DATA.length ? chunk.length : data);
    }

    private void feed(byte[] chunk, int from, int to) {
        if (broken || from == to) {
            return;
        }
        try {
            ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(chunk, from, to);
            for (JsonToken token; (token = parser.nextToken()) != JsonToken.NOT_AVAILABLE; ) {
                if (token == JsonToken.VALUE_STRING) {
                    take();
                }
            }
        } catch (IOException noJson) {
            // Text that is no JSON, such as a stream's [DONE], ends the search and still goes to the client.
            broken = true;
        }
    }

    private void take() throws IOException {
        JsonStreamContext context = parser.getParsingContext();
        if (context.getNestingDepth() > DEEPEST) {
            return;
        }
        StringBuilder names = new StringBuilder();
        for (; context != null; context = context.getParent()) {
            if (context.inObject()) {
                names.insert(0, names.isEmpty() ? "" : ".").insert(0, context.getCurrentName());
            }
        }
        String path = events ? asInWholeAnswer(names.toString()) : names.toString();
        if (PLACES.contains(path)) {
            ids.accept(parser.getText());
        } else if (path.startsWith("metadata.")) {
            metadataNames.accept(path.substring("metadata.".length()));
        }
    }

    private static String asInWholeAnswer(String path) {
        String rest = path.substring(path.indexOf('.') + 1);
        if (path.startsWith("item.")) {
            return "output." + rest;
        }
        return path.startsWith("response.") || path.startsWith("message.") ? rest : path;
    }
}
