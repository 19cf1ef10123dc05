package dev.dialtap.sample.inspector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.AnalyticsEntry;
import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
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
    private final InstantSource clock;
    private Instant completeSince;
    private long bytes;
    private long nextNumber;

    /** An entry's whole line or, if that is too large, its outline: the entry without bodies, claims and headers. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
    record StoredEntry(long number, Instant received, byte[] json, boolean whole) {
        JsonObject outline() {
            return outlineOf(json);
        }
    }

    /**
     * The entries after some number.
     *
     * @param oldest the number of the oldest entry that is still kept
     * @param completeSince every entry that came after this time is kept. The entries' own times cannot tell it, since one
     *     that was recovered from the journal has a time before the restart
     */
    record Page(long oldest, Instant completeSince, List<StoredEntry> entries) {}

    public RecentEntries(int maxEntries, long maxBytes, InstantSource clock) {
        this.maxEntries = maxEntries;
        this.maxBytes = maxBytes;
        this.clock = clock;
        completeSince = clock.instant();
        // Start from the clock, so that numbers keep rising across a restart and an open inspector page misses nothing.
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
                completeSince,
                entries.stream().filter(stored -> stored.number() > number).toList());
    }

    synchronized Optional<StoredEntry> get(long number) {
        return entries.stream().filter(stored -> stored.number() == number).findFirst();
    }

    private synchronized void keep(byte[] json, boolean whole) {
        entries.addLast(new StoredEntry(nextNumber++, clock.instant(), json, whole));
        bytes += json.length;
        while (entries.size() > maxEntries || bytes > maxBytes) {
            StoredEntry dropped = entries.removeFirst();
            bytes -= dropped.json().length;
            completeSince = dropped.received();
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
                // A tag named body or claims must stay.
                outline.add(name, value instanceof JsonObject part && !name.equals("tags") ? withoutBulk(part) : value);
            }
        });
        return outline.build();
    }

    /** Discards what is written past its limit, so that a huge entry is never whole in memory. */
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
