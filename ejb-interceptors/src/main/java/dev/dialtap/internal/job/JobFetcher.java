package dev.dialtap.internal.job;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.ResponseReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Asks the application's sources for a job's state. */
public final class JobFetcher {
    private final List<BackgroundJobSource> sources;
    private final LlmProtocol protocol;
    private final int maxBodyBytes;
    private final FaultReporter faults;

    public JobFetcher(List<BackgroundJobSource> sources, LlmProtocol protocol, int maxBodyBytes, FaultReporter faults) {
        this.sources = sources;
        this.protocol = protocol;
        this.maxBodyBytes = maxBodyBytes;
        this.faults = faults;
    }

    /** Empty if the job is still running, or if no source can say. */
    Optional<JobEnding> endingOf(BackgroundJob job) {
        for (BackgroundJobSource source : sources) {
            try {
                Optional<InputStream> body = source.fetch(job);
                if (body.isPresent()) {
                    try (InputStream in = body.get()) {
                        return read(in);
                    }
                }
            } catch (IOException e) {
                faults.warn(
                        "job source",
                        () -> "DialTap could not fetch a background job, and asks again at the next scan: "
                                + e.getClass().getName());
            } catch (RuntimeException e) {
                faults.report("asking a BackgroundJobSource", e);
            }
        }
        return Optional.empty();
    }

    /** Whether any source has such a job, ended or not. */
    boolean isKnown(BackgroundJob job) {
        return sources.stream().anyMatch(source -> knows(source, job));
    }

    private static boolean knows(BackgroundJobSource source, BackgroundJob job) {
        try (InputStream body = source.fetch(job).orElse(null)) {
            return body != null;
        } catch (IOException | RuntimeException e) {
            // The scan has just asked this source about this job, and reports its failures.
            return false;
        }
    }

    private Optional<JobEnding> read(InputStream in) throws IOException {
        ResponseReader reader = new ResponseReader(protocol, maxBodyBytes);
        byte[] kept = in.readNBytes(maxBodyBytes);
        reader.write(kept, 0, kept.length);
        boolean cut = false;
        byte[] piece = new byte[8192];
        for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
            reader.write(piece, 0, length);
            cut = true;
        }
        ResponseMetadata response = reader.finish();
        if (!JobEnding.isFinal(response)) {
            return Optional.empty();
        }
        BodyText text = cut ? BodyText.cutAt(kept, kept.length) : new BodyText(kept, kept.length, false);
        return Optional.of(JobEnding.answered(response, new Bodies.Kept(BodyText.EMPTY, text, reader.assembled())));
    }
}
