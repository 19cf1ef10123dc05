package dev.dialtap.okhttp;

import dev.dialtap.api.OutboundCall;
import java.io.IOException;
import java.io.OutputStream;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSink;
import okio.Okio;
import okio.Sink;
import org.jspecify.annotations.Nullable;

/** Copies a request body once for each attempt, however often OkHttp writes it. */
final class TappedRequestBody extends RequestBody {
    private final RequestBody body;
    private volatile OutputStream copy;
    // The bytes copied so far. OkHttp writes the body again if a pooled connection breaks, and these are then skipped.
    private volatile long copied;
    private volatile boolean written;

    TappedRequestBody(RequestBody body, OutboundCall call) {
        this.body = body;
        copy = call.requestBody(OutputStream.nullOutputStream());
    }

    @Override
    public @Nullable MediaType contentType() {
        return body.contentType();
    }

    @Override
    public long contentLength() throws IOException {
        return body.contentLength();
    }

    @Override
    public boolean isOneShot() {
        return body.isOneShot();
    }

    @Override
    public boolean isDuplex() {
        return body.isDuplex();
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
        if (written) {
            body.writeTo(sink);
        } else {
            writeCopying(sink);
        }
    }

    void copyNextTo(OutboundCall attempt) {
        copy = attempt.requestBody(OutputStream.nullOutputStream());
        copied = 0;
        written = false;
    }

    /** Copies a JSON body that was not sent in full, if it can be written again, so that the entry names the model. */
    void copyIfUnsent() {
        MediaType type = body.contentType();
        if (!written
                && !isOneShot()
                && !isDuplex()
                && type != null
                && type.subtype().equals("json")) {
            try {
                writeCopying(Okio.blackhole());
            } catch (IOException | RuntimeException ignored) {
                // Log the call without its body.
            }
        }
    }

    private void writeCopying(Sink sink) throws IOException {
        BufferedSink tee = Okio.buffer(new ForwardingSink(sink) {
            private long position;

            @Override
            public void write(Buffer source, long count) throws IOException {
                long known = Math.min(count, Math.max(0, copied - position));
                source.copyTo(copy, known, count - known);
                position += count;
                copied = Math.max(copied, position);
                super.write(source, count);
            }
        });
        body.writeTo(tee);
        if (tee.isOpen() && !isDuplex()) {
            tee.emit();
        }
        written = true;
    }
}
