package dev.dialtap.internal.privacy.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.dialtap.internal.protocol.body.BodyText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds an entry's {@code claims} object. If a name is added twice, the first value is kept. */
final class ClaimsJson {
    static final JsonFactory JSON = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.newBoundedPool(8))
            .build();
    private static final int MAX_BYTES = 4096;
    private static final int MAX_TOTAL_CHARS = 65_536;
    private static final int MAX_DEPTH = 32;
    /** Claims that are always masked. An application that passes on a user info response may include them. */
    private static final Set<String> CREDENTIALS =
            Set.of("raw_token", "access_token", "refresh_token", "id_token", "client_secret", "password", "api_key");

    private final Map<String, Object> members = new LinkedHashMap<>();

    /** Adds a list without cutting it, because a cut would turn it into a string. */
    void addWhole(String name, List<String> value) {
        members.putIfAbsent(name, value);
    }

    void add(String name, @Nullable Object value) {
        if (value != null) {
            members.computeIfAbsent(wellFormed(name), key -> isCredential(key) ? UriMask.MASK : bounded(value));
        }
    }

    /**
     * The claims as JSON. Those beyond the total size limit are left out, and a last member named {@code >>} counts
     * them.
     */
    String toJson() {
        String whole = json(members);
        if (whole.length() <= MAX_TOTAL_CHARS) {
            return whole;
        }
        Map<String, Object> kept = new LinkedHashMap<>();
        int room = MAX_TOTAL_CHARS;
        for (Map.Entry<String, Object> member : members.entrySet()) {
            int size = json(Map.ofEntries(member)).length();
            if (size <= room) {
                kept.put(member.getKey(), member.getValue());
                room -= size;
            }
        }
        kept.put(BodyText.CUT_MARK, (members.size() - kept.size()) + " more");
        return json(kept);
    }

    private static Object bounded(Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        String text = value instanceof Map<?, ?> || value instanceof Collection<?>
                ? json(value)
                : wellFormed(value.toString());
        if (text.length() <= MAX_BYTES / 3) {
            return value;
        }
        CharBuffer chars = CharBuffer.wrap(text);
        boolean cut = UTF_8.newEncoder()
                .encode(chars, ByteBuffer.allocate(MAX_BYTES), true)
                .isOverflow();
        return cut ? text.substring(0, chars.position()) + BodyText.CUT_MARK : value;
    }

    private static String json(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(json, value, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(JsonGenerator json, @Nullable Object claim, int depth) throws IOException {
        Object value = Claims.plain(claim);
        if (depth > MAX_DEPTH) {
            json.writeString(BodyText.CUT_MARK);
        } else if (value instanceof Map<?, ?> object) {
            json.writeStartObject();
            for (Map.Entry<?, ?> member : object.entrySet()) {
                String name = wellFormed(String.valueOf(member.getKey()));
                json.writeFieldName(name);
                write(json, isCredential(name) ? UriMask.MASK : member.getValue(), depth + 1);
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> array) {
            json.writeStartArray();
            for (Object item : array) {
                write(json, item, depth + 1);
            }
            json.writeEndArray();
        } else if (value == null
                || value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.writeRawValue(String.valueOf(value));
        } else {
            json.writeString(wellFormed(value.toString()));
        }
    }

    private static boolean isCredential(String path) {
        return CREDENTIALS.contains(path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
    }

    /** Replaces unpaired surrogates, which have no UTF-8 form and stop DIAL's log parser. */
    private static String wellFormed(String text) {
        return text.chars().anyMatch(unit -> Character.isSurrogate((char) unit))
                ? text.replaceAll("\\p{Cs}", "\uFFFD")
                : text;
    }
}
