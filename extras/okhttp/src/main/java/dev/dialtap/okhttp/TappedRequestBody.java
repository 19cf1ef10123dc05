package dev.dialtap.okhttp;

import dev.dialtap.api.OutboundCall;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSink;
import okio.Okio;
import okio.Sink;
import org.jspecify.annotations.Nullable;

/** Copies a request body the first time that an attempt writes it. */
final class TappedRequestBody extends RequestBody {
    private final RequestBody body;
    private volatile OutputStream copy;
    private final AtomicBoolean written = new AtomicBoolean();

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
        if (written.getAndSet(true)) {
            body.writeTo(sink);
        } else {
            writeCopying(sink);
        }
    }

    void copyNextTo(OutboundCall attempt) {
        copy = attempt.requestBody(OutputStream.nullOutputStream());
        written.set(false);
    }

    /** Gives the entry of a request that found no connection its model, where the body can be written again. */
    void copyIfUnsent() {
        MediaType type = body.contentType();
        if (!written.getAndSet(true)
                && !isOneShot()
                && !isDuplex()
                && type != null
                && type.subtype().equals("json")) {
            try {
                writeCopying(Okio.blackhole());
            } catch (IOException | RuntimeException ignored) {
                // The entry does without the body.
            }
        }
    }

    private void writeCopying(Sink sink) throws IOException {
        BufferedSink tee = Okio.buffer(new ForwardingSink(sink) {
            @Override
            public void write(Buffer source, long count) throws IOException {
                source.copyTo(copy, 0, count);
                super.write(source, count);
            }
        });
        body.writeTo(tee);
        if (tee.isOpen() && !isDuplex()) {
            tee.emit();
        }
    }
}
