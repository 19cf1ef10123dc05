package dev.dialtap.internal.log.retention;

import dev.dialtap.internal.log.file.LineReader;
import dev.dialtap.internal.log.file.RolledFile;
import dev.dialtap.internal.log.line.LoggedLine;
import dev.dialtap.internal.log.line.Redaction;
import dev.dialtap.internal.protocol.body.Bodies;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;

/**
 * Replaces a rolled file with a compressed or bodiless copy. The old file stays until the copy is flushed to the disk.
 */
record FileRewriter(Draft draft, Redaction redaction, BooleanSupplier stopped) {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");

    /** Throws {@link InterruptedIOException} if the application stops first. */
    void rewrite(RolledFile file, boolean removeBodies, boolean compress) throws IOException {
        boolean gzip = compress || file.isCompressed();
        if (removeBodies || gzip != file.isCompressed()) {
            try {
                int damaged = writeDraft(file.path(), removeBodies, gzip);
                Path plain = file.uncompressedPath();
                draft.publish(file.path(), gzip ? plain.resolveSibling(plain.getFileName() + RolledFile.GZIP) : plain);
                if (removeBodies) {
                    LOG.info("DialTap removed the bodies from " + file.path() + ", and keeps its usage");
                }
                if (damaged > 0) {
                    LOG.warning(
                            damaged + " lines of " + file.path() + " are not JSON, and keep whatever bodies they have");
                }
            } finally {
                draft.remove();
            }
        }
        if (gzip) {
            Files.deleteIfExists(file.uncompressedPath());
        }
    }

    /** Returns how many lines are not JSON, and so were copied with their bodies. */
    private int writeDraft(Path source, boolean removeBodies, boolean gzip) throws IOException {
        int damaged = 0;
        try (InputStream in = RolledFile.open(source);
                OutputStream out = draft.append(gzip)) {
            LineReader lines = new LineReader(in);
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                if (stopped.getAsBoolean()) {
                    throw new InterruptedIOException();
                }
                damaged += copy(line, removeBodies, out) ? 0 : 1;
                out.write('\n');
            }
            return damaged + (copy(lines.rest(), removeBodies, out) ? 0 : 1);
        }
    }

    /** Returns false if the line's bodies could not be removed. */
    private boolean copy(byte[] line, boolean removeBodies, OutputStream out) throws IOException {
        LoggedLine entry = removeBodies ? LoggedLine.parse(line).orElse(null) : null;
        out.write(entry == null ? line : redaction.removeBodies(entry, Bodies.Omitted.RETENTION));
        // A lone carriage return is a blank line.
        return !removeBodies || entry != null || line.length <= 1;
    }
}
