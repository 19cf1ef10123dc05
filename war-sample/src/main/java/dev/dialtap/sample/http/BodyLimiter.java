package dev.dialtap.sample.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The heap that request bodies may fill at one time. A request waits for its turn, so a burst is slow but safe. */
public final class BodyLimiter {
    private final int maxRequestBytes;
    private final Duration timeout;
    private final Semaphore bytes;

    public BodyLimiter(int maxRequestBytes, long totalBytes, Duration timeout) {
        this.maxRequestBytes = maxRequestBytes;
        this.timeout = timeout;
        bytes = new Semaphore((int) Math.min(Integer.MAX_VALUE, Math.max(maxRequestBytes, totalBytes)));
    }

    /** Reads a whole body. The declared length is negative if the client gave none. */
    public RequestBody read(InputStream in, long declaredLength) throws InterruptedIOException {
        List<byte[]> pages = new ArrayList<>();
        int held = 0;
        try {
            held = grow(0, declaredLength);
            long length = 0;
            for (int last = RequestBody.PAGE; last == RequestBody.PAGE; length += last) {
                byte[] page = readPage(in);
                last = page.length;
                held = grow(held, length + last);
                pages.add(page);
            }
            int handedOver = held;
            held = 0;
            return new RequestBody(pages, (int) length, () -> bytes.release(handedOver));
        } finally {
            bytes.release(held);
        }
    }

    private int grow(int held, long needed) throws InterruptedIOException {
        if (needed > maxRequestBytes) {
            throw GatewayException.tooLarge(maxRequestBytes);
        }
        if (needed <= held) {
            return held;
        }
        try {
            // One that already holds room does not wait, or bodies of unknown length would wait for each other.
            if (!bytes.tryAcquire((int) needed - held, held == 0 ? timeout.toMillis() : 0, TimeUnit.MILLISECONDS)) {
                throw new GatewayException(
                        503, "gateway_busy", "The gateway has no room for this request now; try again");
            }
            return (int) needed;
        } catch (InterruptedException e) {
            throw UpstreamClient.stopped();
        }
    }

    private static byte[] readPage(InputStream in) {
        try {
            return in.readNBytes(RequestBody.PAGE);
        } catch (IOException e) {
            throw GatewayException.badRequest("The request body broke off");
        }
    }
}
