package dev.dialtap.internal.web;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Passes a response's bytes to the call and then to the client, so that the bytes of a write that fails still count. */
final class TeeOutputStream extends ServletOutputStream {
    private static final String LINE_END = "\r\n";

    private final ServletOutputStream original;
    private final TeeResponse tee;
    private final ResponseCapture seen;

    TeeOutputStream(ServletOutputStream original, TeeResponse tee) {
        this.original = original;
        this.tee = tee;
        seen = tee.capture();
    }

    ServletOutputStream original() {
        return original;
    }

    @Override
    public void write(int value) throws IOException {
        seen.write(tee, value);
        try {
            original.write(value);
        } catch (IOException e) {
            throw seen.writeFailed(e);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        seen.write(tee, bytes, offset, length);
        try {
            original.write(bytes, offset, length);
        } catch (IOException e) {
            throw seen.writeFailed(e);
        }
    }

    // Delegate each print method, because the inherited ones reject text beyond Latin-1 and Liberty's do not.

    @Override
    public void print(@Nullable String text) throws IOException {
        printing(text, () -> original.print(text));
    }

    @Override
    public void println(@Nullable String text) throws IOException {
        printing(text == null ? LINE_END : text + LINE_END, () -> original.println(text));
    }

    @Override
    public void print(char character) throws IOException {
        seen.write(tee, character);
        printing(null, () -> original.print(character));
    }

    @Override
    public void println(char character) throws IOException {
        seen.write(tee, character);
        printing(LINE_END, () -> original.println(character));
    }

    @Override
    public void print(boolean value) throws IOException {
        printing(Boolean.toString(value), () -> original.print(value));
    }

    @Override
    public void println(boolean value) throws IOException {
        printing(value + LINE_END, () -> original.println(value));
    }

    @Override
    public void flush() throws IOException {
        tee.commit(original::flush);
    }

    @Override
    public void close() throws IOException {
        tee.commit(original::close);
        tee.closeIfAtContainer();
    }

    @Override
    public boolean isReady() {
        return original.isReady();
    }

    @Override
    public void setWriteListener(WriteListener listener) {
        original.setWriteListener(listener);
    }

    /** Copies the text to the call, then prints it. Liberty prints in the JVM's default charset, not the response's. */
    private void printing(@Nullable String text, TeeResponse.Sending print) throws IOException {
        if (text != null) {
            byte[] bytes = text.getBytes(Charset.defaultCharset());
            seen.write(tee, bytes, 0, bytes.length);
        }
        try {
            print.run();
        } catch (CharConversionException refusedByAFiltersStream) {
            throw refusedByAFiltersStream;
        } catch (IOException e) {
            throw seen.writeFailed(e);
        }
    }
}
