package dev.dialtap.okhttp;

import dev.dialtap.api.OutboundCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.ForwardingSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** Copies a response body as the application reads it. */
final class TappedResponseBody extends ResponseBody {
    private final ResponseBody body;
    private final BufferedSource source;

    TappedResponseBody(ResponseBody body, OutboundCall call, Call exchange) {
        this.body = body;
        source = Okio.buffer(new ForwardingSource(body.source()) {
            @Override
            public long read(Buffer sink, long limit) throws IOException {
                long count;
                try {
                    count = super.read(sink, limit);
                } catch (IOException e) {
                    OkHttpTap.end(call, exchange, e);
                    throw e;
                }
                if (count < 0) {
                    call.completed();
                } else {
                    Buffer fresh = new Buffer();
                    sink.copyTo(fresh, sink.size() - count, count);
                    call.responseBytes(ByteBuffer.wrap(fresh.readByteArray()));
                }
                return count;
            }

            @Override
            public void close() throws IOException {
                call.closed();
                body.close();
            }
        });
    }

    @Override
    public @Nullable MediaType contentType() {
        return body.contentType();
    }

    @Override
    public long contentLength() {
        return body.contentLength();
    }

    @Override
    public BufferedSource source() {
        return source;
    }
}
