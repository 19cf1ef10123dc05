package dev.dialtap.internal.store.job;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.privacy.inline.InlineFiles;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyBuffer;
import dev.dialtap.internal.protocol.body.BodyNotes;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.util.Interrupts;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Asks the application's sources for a job's state. */
public record JobFetcher(
        List<BackgroundJobSource> sources, LlmProtocol protocol, CapturePolicy capture, FaultReporter faults) {
    /** What a source that knows the job says: how the job ended, or empty if it is running. */
    private record Answer(Optional<JobEnding> ending) {}

    /** Asks the sources how the job ended; empty if it is running or unknown. Only the Responses API is supported. */
    Optional<JobEnding> endingOf(JobHead head) {
        if (head.api() != null && !head.api().equals(protocol.name())) {
            return Optional.empty();
        }
        BackgroundJob job = head.job();
        for (BackgroundJobSource source : sources) {
            try {
                Optional<Answer> answer = Interrupts.outlast(() -> ask(source, job));
                if (answer.isPresent()) {
                    return answer.get().ending();
                }
            } catch (IOException e) {
                faults.warn(
                        "job source",
                        () -> "DialTap could not fetch a background job, and asks again at the next scan: "
                                + e.getClass().getName());
            } catch (Throwable e) {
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
        try (InputStream body = Interrupts.outlast(() -> source.fetch(job)).orElse(null)) {
            return body != null;
        } catch (Throwable e) {
            // Not a fault: a source may fail when asked about another application's job.
            return false;
        }
    }

    private Optional<Answer> ask(BackgroundJobSource source, BackgroundJob job) throws IOException {
        try (InputStream body = source.fetch(job).orElse(null)) {
            return body == null ? Optional.empty() : Optional.of(new Answer(read(body)));
        }
    }

    private Optional<JobEnding> read(InputStream in) throws IOException {
        int maxBodyBytes = capture.maxBodyBytes();
        boolean keepsFiles = capture.privacy().collectInlineFiles();
        ResponseReader reader = new ResponseReader(protocol, maxBodyBytes);
        BodyBuffer kept = new BodyBuffer(maxBodyBytes, -1);
        InlineFiles files = keepsFiles ? null : InlineFiles.ofResponse(protocol, maxBodyBytes, kept::append);
        ByteSink keeper = files == null ? kept::append : files;
        byte[] piece = new byte[8192];
        for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
            reader.write(piece, 0, length);
            keeper.write(piece, 0, length);
        }
        ResponseMetadata response = reader.finish();
        if (!JobEnding.isFinal(response)) {
            return Optional.empty();
        }
        BodyNotes notes = files == null ? BodyNotes.NONE : BodyNotes.of(files.finish());
        BodyText text = kept.toText(files != null && files.lostText());
        BodyText assembled = files == null ? reader.assembled() : files.assembled();
        return Optional.of(
                JobEnding.answered(response, new Bodies.Kept(BodyText.EMPTY, text, assembled, BodyNotes.NONE, notes)));
    }
}
