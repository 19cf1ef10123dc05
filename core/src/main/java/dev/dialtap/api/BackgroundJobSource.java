package dev.dialtap.api;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Implemented by a CDI bean, so that a background job is billed even if no client ever fetches it. */
public interface BackgroundJobSource {
    /**
     * The job's current state, as the body of {@code GET /v1/responses/{id}}. DialTap closes the stream. If an
     * interrupt makes this method throw, DialTap calls it once more.
     *
     * @return empty if this source does not know the job
     * @throws IOException if the upstream cannot say now; the next scan asks again
     */
    Optional<InputStream> fetch(BackgroundJob job) throws IOException;
}
