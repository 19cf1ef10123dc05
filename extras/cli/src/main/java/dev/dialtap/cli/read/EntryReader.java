package dev.dialtap.cli.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** Reads a log line by line, and picks the entries out of a console's output. Not thread-safe. */
public final class EntryReader {
    private static final int BUFFER = 1 << 17;
    private static final int HEAD_BYTES = 1024;
    private static final String ENTRY_START = "{\"apiType\"";

    /**
     * Matches a byte order mark, which concatenated files can have on any line, and a kubectl, Compose or Docker prefix
     * (group 1).
     */
    private static final Pattern PREFIX = Pattern.compile(
            "(?:\\xEF\\xBB\\xBF)?"
                    + "((?:\\[pod/[^] ]+] )?(?:[\\w.-]+ +\\| )?(?:\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(?:Z|[+-]\\d\\d:\\d\\d) )?)\\s*");

    /** The starts of Liberty's own lines in the console formats dev, simple and JSON. */
    private static final Pattern LIBERTY = Pattern.compile("\\[(?:AUDIT|INFO|WARNING|ERROR|FATAL|err) *] "
            + "|Launching \\S+ \\(|\\[[^]]+] \\p{XDigit}{8} |\\{\"type\":\"liberty_");

    private final Lines lines;
    // The current line, or the start of a longer one.
    private final byte[] held;
    private final ObjectReader json;
    private final Damage damage;

    /** Reads faster without {@code withItems}, by skipping each bill's items and inputs. */
    EntryReader(InputStream text, boolean withItems, Damage damage) {
        this(text, withItems, damage, BUFFER);
    }

    EntryReader(InputStream text, boolean withItems, Damage damage, int bufferSize) {
        lines = new Lines(text, bufferSize);
        held = new byte[Math.max(HEAD_BYTES, bufferSize)];
        json = (withItems ? LineMapper.WITH_ITEMS : LineMapper.WITHOUT_ITEMS).readerFor(LineMembers.class);
        this.damage = damage;
    }

    /** One line by itself, without its bill's items. Null if it is blank or is no entry. */
    public static @Nullable Entry parse(byte[] line) throws IOException {
        return new EntryReader(new ByteArrayInputStream(line), false, new Damage(), Math.min(BUFFER, line.length + 1))
                .next(1);
    }

    boolean hasLineBefore(long position) throws IOException {
        return lines.hasLineBefore(position);
    }

    void skipLine() throws IOException {
        lines.nextLine();
    }

    /**
     * Reads the next line, which has the given number. Returns null for a blank line. A line that is no entry is
     * recorded as damage, and also gives null.
     */
    @Nullable
    Entry next(long number) throws IOException {
        int heldBytes = lines.readNBytes(held, 0, held.length);
        String text = new String(held, 0, Math.min(heldBytes, HEAD_BYTES), ISO_8859_1);
        int start = text.startsWith(ENTRY_START) ? 0 : passPrefix(text);
        try {
            Entry entry = read(start, heldBytes);
            lines.nextLine();
            return entry;
        } catch (DamagedLineException e) {
            String reason = e.getMessage()
                    + (lines.nextLine() ? "" : ", and has no line end; a server may still be writing it");
            if (holdsEntry(text.substring(start))) {
                damage.add(number, reason);
            } else {
                damage.addUnlessConsole(number, reason);
            }
            return null;
        }
    }

    private int passPrefix(String head) {
        Matcher prefix = PREFIX.matcher(head);
        int start = prefix.lookingAt() ? prefix.end() : 0;
        if (!prefix.group(1).isEmpty()
                || LIBERTY.matcher(head).region(start, head.length()).lookingAt()) {
            damage.markAsConsole();
        }
        return start;
    }

    /**
     * Whether the line holds an entry that is truncated, behind an unknown prefix or inside a JSON string, and so must
     * be reported.
     */
    private static boolean holdsEntry(String head) {
        return head.replace("\\", "").contains(ENTRY_START) || (head.length() > 1 && ENTRY_START.startsWith(head));
    }

    /** Parses from the array if the whole line fits in it, which is faster, and otherwise from a stream. */
    private JsonParser parser(int start, int end, Checksum sum) throws IOException {
        sum.update(held, start, end - start);
        return end < held.length
                ? json.createParser(held, start, end - start)
                : json.createParser(new SequenceInputStream(
                        new ByteArrayInputStream(held, start, end - start), new CheckedInputStream(lines, sum)));
    }

    private @Nullable Entry read(int start, int end) throws IOException, DamagedLineException {
        Checksum sum = new CRC32C();
        try (JsonParser parser = parser(start, end, sum)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return null;
            }
            if (first != JsonToken.START_OBJECT) {
                throw new DamagedLineException("it is not a JSON object");
            }
            LineMembers members = json.readValue(parser);
            long length = parser.currentLocation().getByteOffset();
            if (parser.nextToken() != null) {
                throw new DamagedLineException("it goes on after its entry");
            }
            return members.toEntry(sum.getValue(), length);
        } catch (JsonProcessingException e) {
            throw LineMapper.explain(e);
        }
    }
}
