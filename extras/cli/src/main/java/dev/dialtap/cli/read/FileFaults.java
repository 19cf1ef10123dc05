package dev.dialtap.cli.read;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Describes an I/O error for the user. */
public final class FileFaults {
    private FileFaults() {}

    /** The same error, with a message that names the file. */
    public static IOException at(Path file, IOException fault) {
        return new IOException(file + ": " + describe(fault), fault);
    }

    public static String describe(IOException fault) {
        if (fault instanceof NoSuchFileException) {
            return "there is no such file or folder";
        }
        if (fault instanceof AccessDeniedException denied) {
            return "permission denied for " + denied.getFile();
        }
        return fault instanceof EOFException
                ? "the compressed data ends too early"
                : requireNonNullElse(fault.getMessage(), fault.toString());
    }
}
