package dev.dialtap.internal.export.retention;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.export.file.LineReader;
import dev.dialtap.internal.export.file.LogFolder;
import dev.dialtap.internal.export.file.RolledFile;
import dev.dialtap.internal.export.line.LoggedLine;
import dev.dialtap.internal.util.PrivateFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.zip.GZIPOutputStream;

/** Replaces a rolled file by one without bodies, or a compressed one. The old file stays until the disk has all of the new. */
final class FileRewriter {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final int BUFFER = 1 << 16;

    private final Path draft;
    private final boolean omittedBodiesEmpty;
    private final BooleanSupplier stopped;
    private int damaged;

    FileRewriter(LogFolder folder, boolean omittedBodiesEmpty, BooleanSupplier stopped) {
        draft = folder.state().resolve("rewrite.draft");
        this.omittedBodiesEmpty = omittedBodiesEmpty;
        this.stopped = stopped;
    }

    /** A draft that a kill left may hold bodies. */
    void removeDraft() throws IOException {
        if (Files.exists(draft)) {
            Files.delete(draft);
        }
    }

    /** Throws {@link InterruptedIOException} if the application stops first. */
    void rewrite(RolledFile file, boolean removeBodies, boolean compress) throws IOException {
        boolean gzip = compress || file.isCompressed();
        if (removeBodies || gzip != file.isCompressed()) {
            try {
                damaged = 0;
                writeDraft(file.path(), removeBodies, gzip);
                keepAttributes(file.path());
                Path plain = file.uncompressedPath();
                Files.move(
                        draft,
                        gzip ? plain.resolveSibling(plain.getFileName() + RolledFile.GZIP) : plain,
                        StandardCopyOption.ATOMIC_MOVE);
                if (removeBodies) {
                    LOG.info("DialTap removed the bodies from " + file.path() + ", as analytics.keepBodyDays asks");
                }
                if (damaged > 0) {
                    LOG.warning(
                            damaged + " lines of " + file.path() + " are not JSON, and keep whatever bodies they have");
                }
            } finally {
                removeDraft();
            }
        }
        if (gzip) {
            Files.deleteIfExists(file.uncompressedPath());
        }
    }

    private void writeDraft(Path source, boolean removeBodies, boolean gzip) throws IOException {
        try (InputStream in = RolledFile.open(source);
                OutputStream raw = Channels.newOutputStream(PrivateFiles.append(draft));
                OutputStream out = new BufferedOutputStream(gzip ? new GZIPOutputStream(raw, BUFFER) : raw, BUFFER)) {
            LineReader lines = new LineReader(in);
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                if (stopped.getAsBoolean()) {
                    throw new InterruptedIOException();
                }
                out.write(removeBodies ? withoutBodies(line) : line);
                out.write('\n');
            }
            out.write(removeBodies ? withoutBodies(lines.rest()) : lines.rest());
        }
        try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            written.force(true);
        }
    }

    private byte[] withoutBodies(byte[] line) {
        Optional<LoggedLine> entry = LoggedLine.parse(line);
        // A lone carriage return is a blank line.
        damaged += entry.isEmpty() && line.length > 1 ? 1 : 0;
        return entry.map(read -> read.withoutBodies(Bodies.Omitted.RETENTION, omittedBodiesEmpty))
                .orElse(line);
    }

    private void keepAttributes(Path source) throws IOException {
        PosixFileAttributeView posix = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        if (posix != null) {
            posix.setPermissions(Files.getPosixFilePermissions(source));
        }
        Files.setLastModifiedTime(draft, Files.getLastModifiedTime(source));
    }
}
