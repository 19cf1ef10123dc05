package dev.dialtap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.cli.format.Document;
import dev.dialtap.cli.format.Format;
import dev.dialtap.cli.format.Names;
import dev.dialtap.cli.read.Progress;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;

/**
 * The process's standard streams and clock. Results go to {@code out}, and all else to {@code err}.
 *
 * @param inIsTerminal whether reading {@code in} would wait for the keyboard
 */
record Streams(
        InputStream in, Writer out, PrintWriter err, boolean inIsTerminal, boolean errIsTerminal, InstantSource clock) {
    static Streams ofProcess() {
        // Unlike System.out, this stream throws on a write error such as a full disk.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        return new Streams(
                System.in,
                new BufferedWriter(new OutputStreamWriter(out, UTF_8)),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                isTerminal(0),
                isTerminal(2),
                InstantSource.system());
    }

    void note(String message) {
        err.println(Names.printable(message));
    }

    /**
     * Writes the result, and repeats its warnings on standard error, so that they show even if the output is
     * redirected.
     */
    void print(Document result, Format format) throws IOException {
        format.write(result, out);
        result.warnings().forEach(this::note);
    }

    Progress progress() {
        return new Progress(errIsTerminal ? err : null, clock);
    }

    /**
     * Whether the file descriptor is a terminal. It asks Linux's /proc first, because {@code System.console()} is null
     * as soon as the output is redirected.
     */
    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17.
    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }
}
