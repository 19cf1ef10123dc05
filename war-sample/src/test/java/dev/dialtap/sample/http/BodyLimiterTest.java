package dev.dialtap.sample.http;

import static dev.dialtap.sample.http.RequestBody.PAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BodyLimiterTest {
    private static final int MAX = 10 * PAGE;

    private final CountDownLatch stalled = new CountDownLatch(1);
    private final CountDownLatch resume = new CountDownLatch(1);
    private Instant now = Instant.EPOCH;
    private BodyLimiter limiter = new BodyLimiter(MAX, MAX, Duration.ZERO, Duration.ofSeconds(5), () -> now);

    @Test
    void takesABodyOfExactlyTheLimit() {
        assertThat(limiter.read(bytes(MAX), MAX).length()).isEqualTo(MAX);
    }

    @Test
    void refusesADeclaredLengthOverTheLimitUnread() throws IOException {
        InputStream body = bytes(MAX + 1);
        assertRefused(ErrorCode.REQUEST_TOO_LARGE, body, MAX + 1);
        assertThat(body.available()).isEqualTo(MAX + 1);
    }

    @Test
    void refusesAnUndeclaredLengthOverTheLimit() {
        assertRefused(ErrorCode.REQUEST_TOO_LARGE, bytes(MAX + 1), -1);
    }

    @Test
    void freesMemoryOnceWhenABodyIsClosed() {
        RequestBody first = limiter.read(bytes(MAX), MAX);
        assertRefused(ErrorCode.BODY_MEMORY_FULL, bytes(PAGE), PAGE);

        first.close();
        first.close();

        assertThat(limiter.read(bytes(MAX), MAX).length()).isEqualTo(MAX);
        assertRefused(ErrorCode.BODY_MEMORY_FULL, bytes(PAGE), PAGE);
    }

    @Test
    void aSmallBodyNeedsNoFreeMemory() {
        limiter.read(bytes(MAX), MAX);

        assertThat(limiter.read(bytes(PAGE - 1), PAGE - 1).length()).isEqualTo(PAGE - 1);
    }

    @Test
    void freesTheMemoryOfABodyThatBreaksOff() throws IOException {
        InputStream broken = InputStream.nullInputStream();
        broken.close();
        assertRefused(ErrorCode.UNREADABLE_BODY, new SequenceInputStream(bytes(MAX / 2), broken), MAX);
        assertThat(limiter.read(bytes(MAX), MAX).length()).isEqualTo(MAX);
    }

    @Test
    void aStalledUploadHoldsOnlyWhatItHasSent() throws InterruptedException {
        CompletableFuture<Integer> half = readInThread(stallingAfter(MAX / 2));
        stalled.await();

        try (RequestBody other = limiter.read(bytes(MAX / 2), MAX / 2)) {
            assertThat(other.length()).isEqualTo(MAX / 2);
        }
        resume.countDown();
        assertThat(half.join()).isEqualTo(MAX);
    }

    @Test
    void bodiesThatDoNotFitTogetherTakeTurns() throws InterruptedException {
        limiter = new BodyLimiter(MAX, MAX, Duration.ofMinutes(1), Duration.ofSeconds(5), () -> now);
        CompletableFuture<Integer> first = readInThread(stallingAfter(MAX / 2));
        stalled.await();
        List<CompletableFuture<Integer>> others =
                Stream.generate(() -> readInThread(bytes(MAX))).limit(20).toList();
        resume.countDown();

        assertThat(first.join()).isEqualTo(MAX);
        assertThat(others).map(CompletableFuture::join).containsOnly(MAX);
    }

    @Test
    void aSlowUploadTimesOut() {
        InputStream bytePerSecond = new ByteArrayInputStream(new byte[6]) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                now = now.plusSeconds(1);
                return super.read(target, offset, 1);
            }
        };

        assertRefused(ErrorCode.REQUEST_TIMEOUT, bytePerSecond, 6);
    }

    private CompletableFuture<Integer> readInThread(InputStream in) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (RequestBody body = limiter.read(in, MAX)) {
                        return body.length();
                    }
                },
                task -> new Thread(task).start());
    }

    private InputStream stallingAfter(int sent) {
        InputStream stall = new InputStream() {
            @Override
            public int read() throws IOException {
                return read(new byte[1], 0, 1);
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                stalled.countDown();
                try {
                    resume.await();
                    return -1;
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                }
            }
        };
        return new SequenceInputStream(new SequenceInputStream(bytes(sent), stall), bytes(MAX - sent));
    }

    private void assertRefused(ErrorCode code, InputStream body, long declared) {
        assertThatThrownBy(() -> limiter.read(body, declared))
                .isInstanceOfSatisfying(
                        GatewayException.class,
                        error -> assertThat(error.code()).isEqualTo(code));
    }

    private static InputStream bytes(int count) {
        return new ByteArrayInputStream(new byte[count]);
    }
}
