package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.EntryId;
import dev.dialtap.cli.read.EntryReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the entries that contain a text, for a person whom the log does not know by an id. */
public final class TextSearch {
    private final SoughtText text;
    private final Set<EntryId> found = new HashSet<>();
    private final Map<Path, Long> otherLines = new TreeMap<>();
    private long keptInIds;

    private TextSearch(SoughtText text) {
        this.text = text;
    }

    /** Finds the entries that contain the text, and reports the files in which it also occurs outside any entry. */
    public static Subject run(String text, Logs logs) throws IOException {
        TextSearch search = new TextSearch(new SoughtText(Subject.requireUsable(text)));
        logs.forEachLine(search::visit);
        search.otherLines.forEach((file, count) ->
                logs.notes().accept(file + ": lines that have the text but cannot be read as entries: " + count));
        long otherLines =
                search.otherLines.values().stream().mapToLong(Long::longValue).sum();
        return new Subject(entry -> search.found.contains(entry.id()), search.text::isIn, otherLines, search.keptInIds);
    }

    private void visit(Path file, byte[] line) throws IOException {
        if (!text.isInLine(line)) {
            return;
        }
        Entry entry = EntryReader.parse(line);
        if (entry == null) {
            otherLines.merge(file, 1L, Long::sum);
        } else if (found.add(entry.id())
                && LineEraser.erased(line, false).filter(text::isInLine).isPresent()) {
            keptInIds++;
        }
    }
}
