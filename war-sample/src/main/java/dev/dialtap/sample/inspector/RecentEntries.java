package dev.dialtap.sample.inspector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.AnalyticsEntry;
import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The latest entries, bounded in number and in bytes. */
public final class RecentEntries {
    private static final Set<String> BULKY = Set.of("body", "assembled_response", "claims", "headers");

    private final int maxEntries;
    private final long maxBytes;
    private final Deque<StoredEntry> entries = new ArrayDeque<>();
    private long bytes;
    private long nextNumber;

    /** An entry's line or, if that alone would crowd out the others, only its outline. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
    record StoredEntry(long number, byte[] json, boolean whole) {
        JsonObject outline() {
            return outlineOf(json);
        }
    }

    /** The entries after some number, and the number of the oldest that is still kept. */
    record Page(long oldest, List<StoredEntry> entries) {}

    public RecentEntries(int maxEntries, long maxBytes, InstantSource clock) {
        this.maxEntries = maxEntries;
        this.maxBytes = maxBytes;
        // Numbers go on rising across a restart, so a page that stays open misses nothing.
        nextNumber = clock.millis() * 1_000;
    }

    boolean isOn() {
        return maxEntries > 0;
    }

    void add(AnalyticsEntry entry) throws IOException {
        if (!isOn()) {
            return;
        }
        LimitedBytes line = new LimitedBytes(maxBytes / 4);
        entry.writeTo(line);
        if (line.overflowed) {
            keep(outlineOf(entry.jsonWithoutBodies().getBytes(UTF_8)).toString().getBytes(UTF_8), false);
        } else {
            keep(line.toByteArray(), true);
        }
    }

    synchronized Page after(long number) {
        return new Page(
                entries.isEmpty() ? nextNumber : entries.getFirst().number(),
                entries.stream().filter(stored -> stored.number() > number).toList());
    }

    synchronized Optional<StoredEntry> get(long number) {
        return entries.stream().filter(stored -> stored.number() == number).findFirst();
    }

    private synchronized void keep(byte[] json, boolean whole) {
        entries.addLast(new StoredEntry(nextNumber++, json, whole));
        bytes += json.length;
        while (entries.size() > maxEntries || bytes > maxBytes) {
            bytes -= entries.removeFirst().json().length;
        }
    }

    private static JsonObject outlineOf(byte[] line) {
        return withoutBulk(
                JsonText.parse(new ByteArrayInputStream(line)).orElseThrow().asJsonObject());
    }

    private static JsonObject withoutBulk(JsonObject entry) {
        JsonObjectBuilder outline = JsonText.object();
        entry.forEach((name, value) -> {
            if (!BULKY.contains(name)) {
                // A tag may have any name.
                outline.add(name, value instanceof JsonObject part && !name.equals("tags") ? withoutBulk(part) : value);
            }
        });
        return outline.build();
    }

    /** Takes no more once it is full, so that a huge entry is never in memory whole. */
    private static final class LimitedBytes extends ByteArrayOutputStream {
        private final long limit;
        private boolean overflowed;

        LimitedBytes(long limit) {
            this.limit = limit;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            overflowed |= (long) count + length > limit;
            if (!overflowed) {
                super.write(bytes, offset, length);
            }
        }
    }
}
