package dev.dialtap.internal.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.json.ByteSearch;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.json.JsonVerbatim;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of a {@code multipart/form-data} body as its bytes pass. The boundary is taken from the body's first
 * line. A file, and a value that is too long, are kept only as their size.
 */
public final class FormReader implements ByteSink {
    private static final int MAX_FIELDS = 256;
    private static final int MAX_HEADER_BYTES = 2048;
    private static final byte[] LINE_END = "\r\n".getBytes(UTF_8);
    private static final byte[] BLANK_LINE = "\r\n\r\n".getBytes(UTF_8);
    private static final Pattern NAME = Pattern.compile("(?i); ?name=\"?([^\";\r]{1,128})");
    private static final Pattern FILE =
            Pattern.compile("(?i); ?filename\\*?=|content-type: ?(audio|image|video|application/octet)");
    private static final Pattern LITERAL = Pattern.compile("true|false|(0|[1-9]\\d{0,9})(\\.\\d{1,20})?");

    private enum Section {
        BOUNDARY,
        HEADERS,
        VALUE
    }

    private static final Pattern MEDIA_TYPE = Pattern.compile("(?im)^content-type: ?(.+)");

    /** Receives each file's path in {@link #fields}, the media type in its headers, and its size. */
    public interface FileListener {
        void file(String path, @Nullable String mediaType, long size);
    }

    private final int maxValueBytes;
    private final long maxBytesInAll;
    private final FileListener files;
    private long bytesInAll;
    private @Nullable String fileHeaders;
    private final JsonObject fields = new JsonObject();
    private int fieldCount;

    private Section section = Section.BOUNDARY;
    private final ByteBuilder kept = new ByteBuilder();
    private int room = MAX_HEADER_BYTES;
    private long size;
    private byte[] terminator = LINE_END;
    private int matched;

    private byte[] delimiter = LINE_END;
    private @Nullable String name;

    FormReader(int maxValueBytes) {
        this(maxValueBytes, Long.MAX_VALUE, (path, mediaType, size) -> {});
    }

    public FormReader(int maxValueBytes, long maxBytesInAll, FileListener files) {
        this.maxValueBytes = maxValueBytes;
        this.maxBytesInAll = maxBytesInAll;
        this.files = files;
    }

    public long heldBytes() {
        return bytesInAll + kept.array().length;
    }

    /** The fields read completely so far. Numbers and booleans get their JSON types, and {@code name[]} is an array. */
    public JsonObject fields() {
        return fields;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int at = offset;
        while (at < end && fieldCount < MAX_FIELDS) {
            int from = at;
            while (at < end && matched < terminator.length) {
                // After a mismatch, a new match can start only at this byte, and only if it is a carriage return.
                matched = bytes[at] == terminator[matched] ? matched + 1 : bytes[at] == '\r' ? 1 : 0;
                at = matched == 0 ? ByteSearch.lineEnd(bytes, at + 1, end) : at + 1;
            }
            size += at - from;
            kept.add(bytes, from, from + Math.min(at - from, room - kept.length()));
            if (matched == terminator.length) {
                endSection(size - terminator.length);
            }
        }
    }

    private void endSection(long length) {
        int keptLength = (int) Math.min(length, kept.length());
        switch (section) {
            case BOUNDARY -> {
                delimiter = ("\r\n" + new String(kept.array(), 0, keptLength, ISO_8859_1)).getBytes(ISO_8859_1);
                begin(Section.HEADERS, BLANK_LINE, MAX_HEADER_BYTES);
            }
            case HEADERS -> {
                String headers = new String(kept.array(), 0, keptLength, UTF_8);
                Matcher named = NAME.matcher(headers);
                name = named.find() ? named.group(1) : null;
                boolean mayBeFile = length > keptLength || FILE.matcher(headers).find();
                fileHeaders = mayBeFile ? headers : null;
                begin(
                        Section.VALUE,
                        delimiter,
                        mayBeFile ? 0 : (int) Math.min(maxValueBytes, maxBytesInAll - bytesInAll));
            }
            case VALUE -> {
                bytesInAll += keptLength;
                if (fileHeaders != null) {
                    Matcher type = MEDIA_TYPE.matcher(fileHeaders);
                    files.file("/" + name, type.find() ? type.group(1) : null, length);
                }
                add(length > keptLength ? null : new String(kept.array(), 0, keptLength, UTF_8), length);
                begin(Section.HEADERS, BLANK_LINE, MAX_HEADER_BYTES);
            }
        }
    }

    private void add(@Nullable String text, long length) {
        fieldCount++;
        Json value = text == null
                ? JsonVerbatim.of("{\"bytes\":" + length + "}")
                : LITERAL.matcher(text).matches() ? JsonVerbatim.of(text) : JsonString.escaping(text);
        if (name != null && name.endsWith("[]")) {
            JsonArray list = fields.get(name) instanceof JsonArray earlier ? earlier : new JsonArray();
            list.add(value);
            fields.put(name, list);
        } else if (name != null) {
            fields.put(name, value);
        }
    }

    private void begin(Section next, byte[] endsWith, int maxKept) {
        section = next;
        terminator = endsWith;
        room = maxKept;
        kept.clear();
        size = 0;
        matched = 0;
    }
}
