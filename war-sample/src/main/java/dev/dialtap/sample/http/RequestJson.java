package dev.dialtap.sample.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.dialtap.sample.http.RequestBody.Edit;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The members of a request that decide its bill or what is stored of it, and the edits that set them. A body that an upstream might read
 * differently is refused. Prompts are skipped, never copied.
 */
public final class RequestJson {
    private static final String MODEL = "model";
    private static final String STREAM = "stream";
    private static final String BACKGROUND = "background";
    private static final String OPTIONS = "stream_options";
    private static final String INCLUDE_USAGE = "include_usage";
    private static final String METADATA = "metadata";
    private static final String STORE = "store";
    private static final String TOOLS = "tools";
    private static final String AUDIO = "audio";
    private static final Set<String> ABOUT_STORING = Set.of(METADATA, STORE, TOOLS, AUDIO);
    private static final int MOST_METADATA = 16;
    private static final StreamReadConstraints LIMITS =
            StreamReadConstraints.builder().maxStringLength(4096).build();

    private final Map<String, Value> values = new HashMap<>();
    private final Set<String> metadataNames = new HashSet<>();
    private final Value root;
    private @Nullable String model;

    /** A value's first token and its byte range. */
    private record Value(JsonToken token, int start, int end, boolean hasMembers) {
        Edit replace(String json) {
            return new Edit(start, end, json);
        }

        Edit addMember(String json) {
            return new Edit(start + 1, start + 1, hasMembers ? json + "," : json);
        }
    }

    private RequestJson(JsonParser parser) throws IOException {
        // Jackson gives no byte offsets for UTF-16 and UTF-32.
        if (parser.nextToken() != JsonToken.START_OBJECT || offset(parser) < 0) {
            throw invalidJson("is not a JSON object in UTF-8");
        }
        root = readValue(parser, List.of(MODEL, STREAM, BACKGROUND, OPTIONS));
        if (parser.nextToken() != null) {
            throw invalidJson("has more than one JSON value");
        }
    }

    /** Throws a {@link GatewayException} that says what is wrong with the body. */
    public static RequestJson read(RequestBody body) {
        try (JsonParser parser = parser(body)) {
            return read(parser);
        } catch (IOException e) {
            throw invalidJson("is not a JSON object in UTF-8");
        }
    }

    /** A parser that throws if it is asked for a long string. It can still skip one, such as a prompt. */
    public static JsonParser parser(RequestBody body) throws IOException {
        // A shared factory would keep callers' member names in its symbol table.
        return JsonFactory.builder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .streamReadConstraints(LIMITS)
                .build()
                .createParser(body.open());
    }

    public Optional<String> model() {
        return Optional.ofNullable(model);
    }

    public boolean isStream() {
        return isTrue(STREAM);
    }

    public boolean isBackground() {
        return isTrue(BACKGROUND);
    }

    /** The edit that sets the model; empty if the request already names it. */
    public Optional<Edit> setModel(String name) {
        if (name.equals(model)) {
            return Optional.empty();
        }
        Value old = values.get(MODEL);
        String quoted = JsonText.quote(name);
        return Optional.of(old == null ? root.addMember("\"model\":" + quoted) : old.replace(quoted));
    }

    /** The edit that asks for usage; empty unless the request is a stream that does not ask for it. */
    public Optional<Edit> includeUsage() {
        if (!isStream() || isTrue(INCLUDE_USAGE)) {
            return Optional.empty();
        }
        String member = "\"include_usage\":true";
        Value options = values.get(OPTIONS);
        if (options == null) {
            return Optional.of(root.addMember("\"stream_options\":{" + member + "}"));
        }
        if (options.token() == JsonToken.VALUE_NULL) {
            return Optional.of(options.replace("{" + member + "}"));
        }
        Value old = values.get(INCLUDE_USAGE);
        return Optional.of(old == null ? options.addMember(member) : old.replace("true"));
    }

    /** Whether a chat's answer may name something that the vendor keeps: a container, a file or speech. */
    public boolean hasToolsOrAudio() {
        return values.containsKey(TOOLS) || values.containsKey(AUDIO);
    }

    /** The edit that adds a metadata member; empty if nothing is stored, or the metadata has it already, is full or is no object. */
    public Optional<Edit> addMetadata(String name, String text) {
        Value store = values.get(STORE);
        if ((store != null && store.token() == JsonToken.VALUE_FALSE)
                || metadataNames.contains(name)
                || metadataNames.size() == MOST_METADATA) {
            return Optional.empty();
        }
        String member = JsonText.quote(name) + ":" + JsonText.quote(text);
        Value old = values.get(METADATA);
        if (old == null) {
            return Optional.of(root.addMember("\"metadata\":{" + member + "}"));
        }
        return switch (old.token()) {
            case VALUE_NULL -> Optional.of(old.replace("{" + member + "}"));
            case START_OBJECT -> Optional.of(old.addMember(member));
            default -> Optional.empty();
        };
    }

    private static RequestJson read(JsonParser parser) {
        try {
            return new RequestJson(parser);
        } catch (StreamConstraintsException e) {
            throw invalidJson("is past a limit: " + e.getOriginalMessage());
        } catch (IOException e) {
            // Jackson's message is left out because it quotes the request.
            throw invalidJson("is not valid JSON in UTF-8, at line "
                    + parser.currentLocation().getLineNr() + ", column "
                    + parser.currentLocation().getColumnNr());
        }
    }

    /** Reads the value at the parser, and records the wanted members if it is an object. */
    private Value readValue(JsonParser parser, List<String> wanted) throws IOException {
        JsonToken token = parser.currentToken();
        int start = offset(parser);
        int depth = parser.getParsingContext().getNestingDepth();
        boolean inMetadata = METADATA.equals(parser.currentName());
        boolean hasMembers = false;
        while (token == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.FIELD_NAME) {
            hasMembers = true;
            String name = parser.currentName();
            parser.nextToken();
            if (depth == 1 && ABOUT_STORING.contains(name)) {
                values.put(name, readValue(parser, List.of()));
            } else if (inMetadata && metadataNames.size() < MOST_METADATA) {
                metadataNames.add(name);
            }
            for (String known : wanted) {
                if (known.equalsIgnoreCase(name)) {
                    readMember(parser, known, name);
                }
            }
            parser.skipChildren();
        }
        return new Value(token, start, (int) parser.currentLocation().getByteOffset(), hasMembers);
    }

    private void readMember(JsonParser parser, String name, String spelling) throws IOException {
        // Upstreams differ on which duplicate counts, and those written in Go ignore case.
        if (!name.equals(spelling) || values.containsKey(name)) {
            throw invalidParameter(name, "given once, in lower case");
        }
        JsonToken token = parser.currentToken();
        if (token != JsonToken.VALUE_NULL) {
            switch (name) {
                case MODEL -> {
                    require(token == JsonToken.VALUE_STRING, name, "a string");
                    model = parser.getText();
                }
                case OPTIONS -> require(token == JsonToken.START_OBJECT, name, "an object");
                default -> require(token.isBoolean(), name, "true or false");
            }
        }
        values.put(name, readValue(parser, List.of(INCLUDE_USAGE)));
    }

    private boolean isTrue(String name) {
        Value value = values.get(name);
        return value != null && value.token() == JsonToken.VALUE_TRUE;
    }

    private static int offset(JsonParser parser) {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    private static void require(boolean valid, String name, String expected) {
        if (!valid) {
            throw invalidParameter(name, expected);
        }
    }

    private static GatewayException invalidParameter(String name, String expected) {
        return new GatewayException(ErrorCode.INVALID_PARAMETER, "'" + name + "' must be " + expected);
    }

    private static GatewayException invalidJson(String problem) {
        return new GatewayException(ErrorCode.INVALID_JSON, "The request body " + problem);
    }
}
