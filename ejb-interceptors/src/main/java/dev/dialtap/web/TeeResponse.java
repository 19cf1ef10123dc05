package dev.dialtap.web;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.call.Call;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows the call the response's body as the application writes it. It holds back no byte and no flush. */
final class TeeResponse extends HttpServletResponseWrapper {
    private final Supplier<@Nullable Call> call;
    private volatile @Nullable ResponseBytes bytes;
    private @Nullable ServletOutputStream stream;
    private @Nullable PrintWriter writer;

    TeeResponse(HttpServletResponse response, Supplier<@Nullable Call> call) {
        super(response);
        this.call = call;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream original = super.getOutputStream();
        Call open = call.get();
        if (stream == null && open != null) {
            stream = new TeeOutputStream(original, bytes(open));
        }
        return requireNonNullElse(stream, original);
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        PrintWriter original = super.getWriter();
        Call open = call.get();
        if (writer == null && open != null) {
            writer = TeeWriter.around(original, bytes(open));
        }
        return requireNonNullElse(writer, original);
    }

    @Override
    public void flushBuffer() throws IOException {
        settle();
        try {
            super.flushBuffer();
        } catch (IOException e) {
            Optional.ofNullable(call.get()).ifPresent(Call::clientLeft);
            throw e;
        }
    }

    @Override
    public void reset() {
        super.reset();
        discard();
        stream = null;
        writer = null;
    }

    @Override
    public void resetBuffer() {
        super.resetBuffer();
        discard();
    }

    @Override
    public void sendError(int status) throws IOException {
        super.sendError(status);
        discard();
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        super.sendError(status, message);
        discard();
    }

    boolean hasBody() {
        ResponseBytes seen = bytes;
        return seen != null && seen.hasBegun();
    }

    /** Shows the call the bytes that it has not seen yet. */
    void settle() {
        ResponseBytes seen = bytes;
        if (seen != null) {
            seen.settle();
        }
    }

    private ResponseBytes bytes(Call open) {
        ResponseBytes seen = bytes;
        if (seen == null) {
            seen = new ResponseBytes(open, this);
            bytes = seen;
        }
        return seen;
    }

    private void discard() {
        ResponseBytes seen = bytes;
        if (seen != null) {
            seen.discard();
        }
    }
}
