package dev.dialtap.cli.erase;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.EntryReader;
import dev.dialtap.internal.log.file.LineReader;
import dev.dialtap.internal.log.line.LoggedLine;
import dev.dialtap.internal.privacy.capture.QueryValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/** Copies lines. It erases the subject's entries, and leaves every other byte as it was. */
final class LineEraser {
    private final Subject subject;
    private final boolean emptyBodies;
    private long erased;

    LineEraser(Subject subject, boolean emptyBodies) {
        this.subject = subject;
        this.emptyBodies = emptyBodies;
    }

    long erased() {
        return erased;
    }

    void copy(InputStream in, OutputStream out) throws IOException {
        LineReader lines = new LineReader(in);
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
            out.write(erase(line));
            out.write('\n');
        }
        out.write(erase(lines.rest()));
    }

    private byte[] erase(byte[] line) throws IOException {
        Entry entry = EntryReader.parse(line);
        if (entry == null || !subject.owns().test(entry) || entry.erased()) {
            return line;
        }
        Optional<byte[]> rewritten = erased(line, emptyBodies);
        erased += rewritten.isPresent() ? 1 : 0;
        return rewritten.orElse(line);
    }

    /** The line without its bodies, claims and headers. Empty if the line is not one JSON object. */
    static Optional<byte[]> erased(byte[] line, boolean emptyBodies) {
        return LoggedLine.parse(line).map(logged -> logged.erased(emptyBodies, QueryValues::keepHarmlessByDefault));
    }
}
