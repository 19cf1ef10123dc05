package dev.dialtap.cli.erase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.EntryId;
import dev.dialtap.cli.read.EntryReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.Uncheck;

/** Writes a subject's entries as the log has them, one to a line. */
public final class Export {
    /**
     * Identifies one version of an entry. A placeholder or an erased copy has the real entry's id, so the id alone
     * would skip the real entry as a duplicate.
     */
    private record Copy(EntryId id, boolean standIn, boolean erased) {
        static Copy of(Entry entry) {
            return new Copy(entry.id(), entry.isStandIn(), entry.erased());
        }
    }

    /** {@code missedLines} counts damaged lines, and the subject's entries that are not on a line of their own. */
    public record Result(int entries, long missedLines) {}

    private Export() {}

    public static Result run(Subject subject, Logs logs, Writer out) throws IOException {
        Set<Copy> unwritten = ConcurrentHashMap.newKeySet();
        long damaged = logs.scanner()
                .scanAll(
                        logs.files(),
                        logs.notes(),
                        (file, entries) -> entries.stream()
                                .filter(subject.owns())
                                .map(Copy::of)
                                .forEach(unwritten::add));
        int found = unwritten.size();
        try {
            logs.forEachLine((file, line) -> {
                Entry entry = EntryReader.parse(line);
                if (entry != null && unwritten.remove(Copy.of(entry))) {
                    // Unchecked, because the line reader would treat an IOException as damage to the log.
                    Uncheck.run(() -> out.write(entryIn(new String(line, UTF_8))));
                }
            });
        } catch (UncheckedIOException e) {
            throw new IOException(
                    "The export could not be written: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
        out.flush();
        return new Result(found - unwritten.size(), damaged + unwritten.size());
    }

    /** Drops a byte order mark, a console's prefix and a carriage return. */
    private static String entryIn(String line) {
        return line.substring(line.indexOf('{')).strip() + "\n";
    }
}
