package dev.dialtap.okhttp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.dialtap.api.OutboundCall;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSink;
import okio.Okio;
import org.junit.jupiter.api.Test;

class TappedRequestBodyTest {
    // As in openai-java's requests, the model comes after the prompt.
    private static final String JSON = "{\"input\":\"" + "north ".repeat(5000) + "\",\"model\":\"wren\"}";

    private final ByteArrayOutputStream copy = new ByteArrayOutputStream();
    private final TappedRequestBody body =
            new TappedRequestBody(RequestBody.create(JSON, MediaType.get("application/json")), copyingTo(copy));

    @Test
    void aBodyThatStartsOverOnANewConnectionIsCopiedWholeAndOnce() throws IOException {
        assertThatIOException().isThrownBy(() -> body.writeTo(brokenConnection()));
        Buffer sent = new Buffer();
        body.writeTo(sent);
        body.copyIfUnsent();

        assertThat(sent.readUtf8()).isEqualTo(JSON);
        assertThat(copy.toString(UTF_8)).isEqualTo(JSON);
    }

    @Test
    void aBodyThatWasSentInPartIsCopiedWhole() {
        assertThatIOException().isThrownBy(() -> body.writeTo(brokenConnection()));
        body.copyIfUnsent();

        assertThat(copy.toString(UTF_8)).isEqualTo(JSON);
    }

    @Test
    void eachAttemptGetsTheBodyOnce() throws IOException {
        ByteArrayOutputStream second = new ByteArrayOutputStream();
        body.writeTo(new Buffer());
        body.writeTo(new Buffer());
        body.copyNextTo(copyingTo(second));
        body.writeTo(new Buffer());

        assertThat(copy.toString(UTF_8)).isEqualTo(JSON);
        assertThat(second.toString(UTF_8)).isEqualTo(JSON);
    }

    private static BufferedSink brokenConnection() {
        return Okio.buffer(new ForwardingSink(Okio.blackhole()) {
            @Override
            public void write(Buffer source, long count) throws IOException {
                throw new IOException("Broken pipe");
            }
        });
    }

    private static OutboundCall copyingTo(OutputStream copy) {
        return (OutboundCall) Proxy.newProxyInstance(
                OutboundCall.class.getClassLoader(),
                new Class<?>[] {OutboundCall.class},
                (call, method, arguments) -> copy);
    }
}
