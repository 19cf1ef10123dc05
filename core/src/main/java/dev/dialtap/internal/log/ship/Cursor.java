package dev.dialtap.internal.log.ship;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.log.file.LogFolder;
import dev.dialtap.internal.log.file.RollName;
import dev.dialtap.internal.log.line.LoggedLine;
import dev.dialtap.internal.util.Ids;
import dev.dialtap.internal.util.LockedFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A shipper's position in the log. It counts lines, not bytes, since retention rewrites files.
 *
 * @param sent the last rolled file that was sent completely
 * @param lines how many lines of the following file were sent
 * @param firstLine the fingerprint of that file's first line, which shows if the file was replaced
 */
public record Cursor(RollName sent, long lines, String firstLine) {
    static final Cursor START = at(RollName.START);

    private static final String PREFIX = "cursor-";
    private static final String ENDING = ".txt";
    private static final Pattern FORM = Pattern.compile("(\\S+) (\\d{1,18}) (\\S+)\\s*");

    /** The last file that a shipper has sent completely, and whether any server is running the shipper. */
    public record Progress(String shipper, RollName sent, boolean running) {}

    /** The start of the file that follows {@code sent}. */
    static Cursor at(RollName sent) {
        return new Cursor(sent, 0, "-");
    }

    /** The cursors of every shipper that has ever run on the log. */
    public static List<Progress> all(LogFolder folder) throws IOException {
        List<Progress> all = new ArrayList<>();
        if (Files.isReadable(folder.state())) {
            try (DirectoryStream<Path> notes = Files.newDirectoryStream(folder.state(), PREFIX + "*" + ENDING)) {
                for (Path note : notes) {
                    String name = note.getFileName().toString();
                    String shipper = name.substring(PREFIX.length(), name.length() - ENDING.length());
                    try (LockedFile free = tryLock(folder, shipper)) {
                        all.add(new Progress(
                                shipper, read(folder, shipper).orElse(START).sent(), free == null));
                    }
                }
            }
        }
        return all;
    }

    /** Locks the shipper's cursor; null if another server holds it. */
    static @Nullable LockedFile tryLock(LogFolder folder, String shipper) throws IOException {
        return folder.tryLock(PREFIX + shipper);
    }

    /** Empty if there is none, or it is damaged. */
    static Optional<Cursor> read(LogFolder folder, String shipper) throws IOException {
        return folder.readNote(PREFIX + shipper + ENDING)
                .map(FORM::matcher)
                .filter(Matcher::matches)
                .flatMap(parts -> RollName.parse(parts.group(1))
                        .map(sent -> new Cursor(sent, Long.parseLong(parts.group(2)), parts.group(3))));
    }

    /** The log's id for that shipper. If none is stored, stores {@code ifNone}. The caller holds the cursor's lock. */
    static String logId(LogFolder folder, String shipper, String ifNone) throws IOException {
        String note = PREFIX + shipper + ".id";
        Optional<String> kept = folder.readNote(note).map(String::strip).filter(id -> id.matches("[0-9a-f]{16}"));
        if (kept.isEmpty()) {
            folder.writeNote(note, ifNone + "\n");
        }
        return kept.orElse(ifNone);
    }

    void write(LogFolder folder, String shipper) throws IOException {
        folder.writeNote(PREFIX + shipper + ENDING, sent + " " + lines + " " + firstLine + "\n");
    }

    Cursor after(byte[] line) {
        return new Cursor(sent, lines + 1, lines == 0 ? fingerprint(line) : firstLine);
    }

    /** Hashes the line's key, so the result stays the same when retention removes the bodies. */
    static String fingerprint(byte[] line) {
        return Ids.hash(LoggedLine.parse(line).map(LoggedLine::key).orElseGet(() -> new String(line, UTF_8)));
    }
}
