package dev.dialtap.internal.job;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.api.LlmApi;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Asks the application's sources how a job stands. */
public final class JobFetcher {
    private final Supplier<List<BackgroundJobSource>> sources;
    private final int maxBodyBytes;
    private final FaultReporter faults;

    public JobFetcher(Supplier<List<BackgroundJobSource>> sources, int maxBodyBytes, FaultReporter faults) {
        this.sources = sources;
        this.maxBodyBytes = maxBodyBytes;
        this.faults = faults;
    }

    /** Empty if the job is still running, or if no source can say. */
    Optional<JobEnding> endingOf(BackgroundJob job) {
        for (BackgroundJobSource source : sources.get()) {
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

    private Optional<JobEnding> read(InputStream in) throws IOException {
        ResponseReader reader = new ResponseReader(LlmApi.OPENAI_RESPONSES, maxBodyBytes);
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
        return Optional.of(JobEnding.answered(
                Outcome.of(200, response),
                Charges.reported(response.usage(), response.usageFaults()),
                new Bodies.Kept(BodyText.EMPTY, text, response.assembled())));
    }
}
