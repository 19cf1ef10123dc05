package dev.dialtap.internal.privacy.inline;

import dev.dialtap.internal.protocol.body.InlineFile;
import java.util.ArrayList;
import java.util.List;

/** The files removed from one body. Files past the limit are merged into one last item with their total size. */
final class FileList {
    private static final int MAX_FILES = 100;

    private final List<InlineFile> files = new ArrayList<>();

    /** Adds a file. A piece of a streamed file is merged into the previous item, if that has the same path. */
    void add(InlineFile file, boolean isPiece) {
        int last = files.size() - 1;
        if (isPiece && last >= 0 && files.get(last).path().equals(file.path())) {
            InlineFile begun = files.get(last);
            files.set(last, new InlineFile(begun.path(), begun.mediaType(), begun.size() + file.size()));
        } else if (files.size() <= MAX_FILES) {
            files.add(files.size() < MAX_FILES ? file : new InlineFile("", null, file.size()));
        } else {
            files.set(last, new InlineFile("", null, files.get(last).size() + file.size()));
        }
    }

    List<InlineFile> all() {
        return files;
    }
}
