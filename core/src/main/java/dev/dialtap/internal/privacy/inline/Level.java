package dev.dialtap.internal.privacy.inline;

import dev.dialtap.internal.protocol.body.InlineFile;
import dev.dialtap.internal.protocol.content.FilePlace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open object or array, with what its members say about the files in it. */
final class Level {
    private static final int MAX_UNLISTED = 16;

    private record Found(
            FilePlace place, String path, @Nullable String mediaType, long size) {}

    final @Nullable Level outer;
    private final boolean isArray;
    private final List<Found> unlisted = new ArrayList<>(0);
    private @Nullable String type;
    private @Nullable String mediaType;
    private @Nullable String format;

    Level(@Nullable Level outer, boolean isArray) {
        this.outer = outer;
        this.isArray = isArray;
    }

    /** Letter case is ignored, because some servers ignore it. */
    static boolean isType(String name) {
        return name.equalsIgnoreCase("type");
    }

    /** Takes a member that states a type, a media type or a format. */
    void describe(String name, String value) {
        if (isType(name)) {
            type = value;
        } else if (value.contains("/")) {
            mediaType = value;
        } else {
            format = value;
        }
    }

    @Nullable
    String type() {
        return type;
    }

    /** Notes a file. Its media type may come later, so it is listed only when the object that states the type ends. */
    void found(Candidate file, FileList files) {
        Level describing = this;
        for (int up = file.place.levelsUp(); (up > 0 || describing.isArray) && describing.outer != null; ) {
            up -= describing.isArray ? 0 : 1;
            describing = describing.outer;
        }
        describing.unlisted.add(new Found(file.place, file.path, file.mediaType(), file.size()));
        if (describing.unlisted.size() == MAX_UNLISTED) {
            describing.listFiles(files);
        }
    }

    void listFiles(FileList files) {
        String stated = mediaType != null ? mediaType : type != null && type.contains("/") ? type : format;
        for (Found file : unlisted) {
            String known = file.place.mediaType(file.mediaType != null ? file.mediaType : stated);
            files.add(new InlineFile(file.path, known, file.size), file.place.inPieces());
        }
        unlisted.clear();
    }
}
