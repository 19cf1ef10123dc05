package dev.dialtap.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Turns a log's bytes into UTF-8 text, by their content and whatever the file's name. */
public final class LogText {
    private static final int BUFFER = 1 << 16;

    private LogText() {}

    public static boolean isGzip(FileChannel file) throws IOException {
        return isGzip(head(file, 2));
    }

    /** Whether the file needs no decoding, so that reading can begin at any line. */
    static boolean isPlain(FileChannel file) throws IOException {
        byte[] head = head(file, 2);
        return !isGzip(head)
                && !ContainerLog.isOne(head(file, ContainerLog.HEAD_BYTES))
                && !Arrays.equals(head, ByteOrderMark.UTF_16LE.getBytes())
                && !Arrays.equals(head, ByteOrderMark.UTF_16BE.getBytes());
    }

    /**
     * Decompresses the bytes if they are gzip. The JDK's GZIPInputStream is not used, because it silently ignores
     * trailing bytes, and any further gzip member that a pipe delivers late.
     */
    public static InputStream inflate(InputStream bytes) throws IOException {
        InputStream buffered = new BufferedInputStream(bytes, BUFFER);
        return isGzip(peek(buffered, 2))
                ? GzipCompressorInputStream.builder()
                        .setInputStream(buffered)
                        .setDecompressConcatenated(true)
                        .get()
                : buffered;
    }

    /** Reads any file that a user names, decoded and without a byte order mark. An error's message names the file. */
    public static <T> T read(Path file, IOFunction<InputStream, T> reader) throws IOException {
        try (InputStream bytes = Files.newInputStream(file);
                InputStream text =
                        BOMInputStream.builder().setInputStream(decode(bytes)).get()) {
            return reader.apply(text);
        } catch (IOException e) {
            throw FileFaults.at(file, e);
        }
    }

    private static InputStream decode(InputStream bytes) throws IOException {
        BOMInputStream text = marked(bytes);
        return text.hasBOM()
                ? ReaderInputStream.builder()
                        .setReader(new InputStreamReader(text, text.getBOMCharsetName()))
                        .setCharset(UTF_8)
                        .get()
                : text;
    }

    /** Decodes, and gives what the container wrote if the file is a container's log. */
    public static InputStream unwrap(InputStream bytes) throws IOException {
        InputStream text = new BufferedInputStream(decode(bytes));
        return ContainerLog.isOne(peek(text, ContainerLog.HEAD_BYTES)) ? new ContainerLog(text) : text;
    }

    public static boolean isUtf16(InputStream bytes) throws IOException {
        return marked(bytes).hasBOM();
    }

    private static BOMInputStream marked(InputStream bytes) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(inflate(bytes))
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
    }

    private static boolean isGzip(byte[] head) {
        return head.length == 2 && head[0] == 0x1f && head[1] == (byte) 0x8b;
    }

    private static byte[] peek(InputStream buffered, int length) throws IOException {
        buffered.mark(length);
        byte[] head = buffered.readNBytes(length);
        buffered.reset();
        return head;
    }

    private static byte[] head(FileChannel file, int length) throws IOException {
        ByteBuffer head = ByteBuffer.allocate(length);
        file.read(head, 0);
        return head.array();
    }
}
