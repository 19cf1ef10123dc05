package dev.dialtap.internal.log.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;

/** One of the log's older files, named {@code <log>.<UTC day>.<number>}, with {@code .gz} once it is compressed. */
public record RolledFile(Path path, RollName name) {
    public static final String GZIP = ".gz";

    /**
     * The log's rolled files, oldest first. A file that exists both plain and compressed is listed once, as compressed.
     */
    public static List<RolledFile> list(Path log) throws IOException {
        Map<RollName, RolledFile> found = new TreeMap<>();
        addTo(found, log);
        // List twice: one listing can miss both names of a file that is being compressed, but no file is compressed
        // twice.
        addTo(found, log);
        return List.copyOf(found.values());
    }

    private static void addTo(Map<RollName, RolledFile> found, Path log) throws IOException {
        String prefix = log.getFileName() + ".";
        try (DirectoryStream<Path> files = Files.newDirectoryStream(requireNonNull(log.getParent()))) {
            for (Path file : files) {
                String name = withoutGzip(file).getFileName().toString();
                if (name.startsWith(prefix)) {
                    RollName.parse(name.substring(prefix.length()))
                            .ifPresent(roll -> found.merge(
                                    roll,
                                    new RolledFile(file, roll),
                                    (one, other) -> one.isCompressed() ? one : other));
                }
            }
        }
    }

    /** Opens a log file, and decompresses it if its name ends in {@code .gz}. */
    public static InputStream open(Path file) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            return isCompressed(file) ? new GZIPInputStream(bytes, 1 << 16) : bytes;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    public boolean isCompressed() {
        return isCompressed(path);
    }

    public Path uncompressedPath() {
        return withoutGzip(path);
    }

    private static boolean isCompressed(Path file) {
        return file.toString().endsWith(GZIP);
    }

    private static Path withoutGzip(Path file) {
        String name = file.getFileName().toString();
        return isCompressed(file) ? file.resolveSibling(name.substring(0, name.length() - GZIP.length())) : file;
    }
}
