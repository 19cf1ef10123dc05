package dev.dialtap.internal.billing.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The catalogue in force: the built-in one, or the last usable version of a file. Thread-safe. */
public final class CatalogSource {
    private final @Nullable Path file;
    private final @Nullable Catalog below;
    private volatile Catalog catalog;
    private volatile boolean stale;
    private @Nullable Version seen;

    /** Identifies a version of the file. The file key detects a replacement that has the same size and time. */
    private record Version(
            FileTime modified, long size, @Nullable Object key) {}

    private CatalogSource(@Nullable Path file, @Nullable Version version, Catalog catalog, @Nullable Catalog below) {
        this.file = file;
        this.below = below;
        this.seen = version;
        this.catalog = below == null ? catalog : catalog.over(below);
    }

    public static CatalogSource builtin() {
        return new CatalogSource(null, null, Catalog.builtin(), null);
    }

    public static CatalogSource open(Path file) throws CatalogException {
        return new CatalogSource(file, version(file), read(file), null);
    }

    public static CatalogSource overBuiltin(Path file) throws CatalogException {
        return new CatalogSource(file, version(file), read(file), Catalog.builtin());
    }

    /** The catalogue's name as {@code analytics.priceCatalog} spells it. */
    public String name() {
        return file == null ? Catalog.BUILTIN : (below == null ? "" : Catalog.BUILTIN + ",") + file;
    }

    /** For the server's log, such as {@code builtin (1808 models as of 2026-10-15, 72 days old)}. */
    public String describe(Instant now) {
        Catalog shown = catalog;
        long days = shown.age(now).toDays();
        return name() + " (" + shown.modelCount() + " models as of " + shown.day() + ", " + days
                + (days == 1 ? " day" : " days") + " old)";
    }

    public Catalog current() {
        return catalog;
    }

    /** Whether the file cannot be used as it is now, so that an earlier version is in force. */
    public boolean isStale() {
        return stale;
    }

    /**
     * Reads the file again if it has changed, and says whether that gave a new catalogue.
     *
     * @throws CatalogException once for each version that cannot be used
     */
    public synchronized boolean refresh() throws CatalogException {
        if (file == null) {
            return false;
        }
        // The version is taken before the read, so that a write during the read shows as another change.
        Version version = version(file);
        if (Objects.equals(version, seen)) {
            return false;
        }
        seen = version;
        try {
            catalog = below == null ? read(file) : read(file).over(below);
            stale = false;
            return true;
        } catch (CatalogException e) {
            stale = true;
            throw e;
        }
    }

    /** The file's version. Null while it cannot be read, so that restoring its permissions counts as a change. */
    private static @Nullable Version version(Path file) {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            return Files.isReadable(file) ? new Version(now.lastModifiedTime(), now.size(), now.fileKey()) : null;
        } catch (IOException reportedByRead) {
            return null;
        }
    }

    private static Catalog read(Path file) throws CatalogException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new CatalogException(file + " is not a regular file.");
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            return CatalogReader.read(bytes, Files.getLastModifiedTime(file).toInstant());
        } catch (NoSuchFileException e) {
            throw new CatalogException("There is no file " + file + ".");
        } catch (IOException e) {
            throw new CatalogException("It cannot be read (" + e + ").");
        }
    }
}
