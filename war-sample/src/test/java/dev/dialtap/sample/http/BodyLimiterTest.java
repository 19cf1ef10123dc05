package dev.dialtap.sample.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BodyLimiterTest {
    private final BodyLimiter limiter = new BodyLimiter(100, 150, Duration.ZERO);

    @Test
    void takesABodyOfExactlyTheLimit() throws IOException {
        assertThat(limiter.read(bytes(100), 100).length()).isEqualTo(100);
    }

    @Test
    void refusesADeclaredLengthOverTheLimitUnread() throws IOException {
        InputStream body = bytes(101);
        assertRefused(413, body, 101);
        assertThat(body.available()).isEqualTo(101);
    }

    @Test
    void refusesAnUndeclaredLengthOverTheLimit() {
        assertRefused(413, bytes(101), -1);
    }

    @Test
    void getsRoomBackOnceWhenABodyIsClosed() throws IOException {
        RequestBody first = limiter.read(bytes(100), 100);
        assertRefused(503, bytes(100), 100);

        first.close();
        first.close();

        assertThat(limiter.read(bytes(100), 100).length()).isEqualTo(100);
        assertRefused(503, bytes(100), 100);
    }

    @Test
    void getsRoomBackFromABodyThatBreaksOff() throws IOException {
        InputStream broken = InputStream.nullInputStream();
        broken.close();
        assertRefused(400, broken, 100);
        assertThat(limiter.read(bytes(100), 100).length()).isEqualTo(100);
    }

    private void assertRefused(int status, InputStream body, long declared) {
        assertThatThrownBy(() -> limiter.read(body, declared))
                .isInstanceOfSatisfying(
                        GatewayException.class,
                        error -> assertThat(error.status()).isEqualTo(status));
    }

    private static InputStream bytes(int count) {
        return new ByteArrayInputStream(new byte[count]);
    }
}
