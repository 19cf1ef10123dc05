package dev.dialtap.internal.log.line;

import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyNotes;
import dev.dialtap.internal.protocol.body.InlineFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The members that say what masking and the removal of files did to an entry's bodies. */
final class BodyNotesJson {
    private record Removed(String field, InlineFile file) {}

    private BodyNotesJson() {}

    static void write(Bodies.Kept bodies, LineGenerator line) throws IOException {
        BodyNotes request = bodies.requestNotes();
        BodyNotes response = bodies.responseNotes();
        line.map(
                "masked",
                request.plus(response.markers()).markers(),
                (object, kind, count) -> object.number(kind, count));
        line.flag("stream_omitted", response.streamOmitted());
        if (!request.files().isEmpty() || !response.files().isEmpty()) {
            List<Removed> files = new ArrayList<>();
            request.files().forEach(file -> files.add(new Removed("request.body", file)));
            response.files().forEach(file -> files.add(new Removed("response.body", file)));
            line.objects("inline_files", files, BodyNotesJson::write);
        }
    }

    private static void write(Removed removed, LineGenerator line) throws IOException {
        line.string("field", removed.field());
        line.string("path", removed.file().path());
        line.string("mime", removed.file().mediaType());
        line.number("size", removed.file().size());
    }
}
