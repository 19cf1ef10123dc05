package dev.dialtap.cli.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.batch.BatchProtocol;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.record.Timing;
import dev.dialtap.internal.record.Upstream;
import dev.dialtap.internal.record.batch.BatchEntries;
import dev.dialtap.internal.settings.Site;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the user's options say about a batch. Each overrides the log, except {@code day}, which is only a fallback. */
public record BatchFacts(
        @Nullable String project,
        @Nullable LocalDate day,
        @Nullable String model,
        @Nullable URI upstream) {
    private static final String SERVER = "dialtap-cli";

    /**
     * The pending job that the server which created the batch would have stored. Throws
     * {@link IllegalArgumentException} if neither the log nor the options give a required value.
     */
    CallRecord pending(LoggedBatch log, ResultFiles.Format format) {
        Entry logged = log.creator();
        if (logged == null && (project == null || day == null)) {
            throw new IllegalArgumentException("The log does not have the batch " + log.batchId()
                    + ". Check the id and --log or, if no server saw the batch, give --project and --day.");
        }
        String deployment = model != null || logged == null ? model : deploymentOf(logged);
        if (deployment == null && format == ResultFiles.Format.BEDROCK) {
            throw new IllegalArgumentException(
                    "Bedrock's results do not name the model as it is priced. Give --model.");
        }
        Entry.Owner owner = logged != null ? logged.owner() : new Entry.Owner("", "", "", "", Map.of());
        // Use the time that a server would use, because a report removes duplicates only within its period.
        Instant time = logged != null
                ? logged.time()
                : requireNonNull(day).atStartOfDay(ZoneOffset.UTC).toInstant();
        String upstreamUri = upstream != null
                ? withoutCredentials(upstream)
                : logged == null ? null : orNull(logged.exchange().upstreamUri());
        Site site = new Site(logged == null ? SERVER : logged.origin().application(), SERVER);
        ResultFormat api = format.results();
        CallRecord creation = CallRecord.builder()
                .identity(new Identity(
                        requireNonNullElse(project, owner.project()),
                        owner.user(),
                        null,
                        false,
                        orNull(owner.endUser())))
                .headers(new CapturedHeaders("", "", orNull(owner.session()), null, owner.tags()))
                .deployment(deployment)
                .trace(BatchEntries.traceOf(log.batchId()))
                .request(new CallRecord.Request(
                        "HTTP/1.1",
                        "POST",
                        logged == null ? "/" : logged.exchange().uri(),
                        time,
                        true,
                        site))
                .response(new CallRecord.Response(200, Outcome.COMPLETED, new Timing(Duration.ZERO, null, null)))
                .bodies(Bodies.Omitted.BATCH)
                .llm(new LlmCall(
                        api.name(),
                        api.vendor(),
                        BatchProtocol.OPERATION,
                        Route.Kind.FREE,
                        RequestParameters.NONE.withPath(deployment, null),
                        ResponseMetadata.NONE))
                .upstream(new Upstream(upstreamUri, null, null, null, Map.of(), null))
                .build();
        return BatchEntries.pending(EntryBounds.apply(creation), log.batchId());
    }

    /**
     * The entry's deployment. Null if it only repeats the entry's model, since other results may have another model.
     */
    private static @Nullable String deploymentOf(Entry logged) {
        return logged.deployment().equals(logged.model()) ? null : orNull(logged.deployment());
    }

    /** Drops the URL's user and query, which may hold a key. Pricing needs only the host and the path. */
    private static String withoutCredentials(URI uri) {
        if (uri.getScheme() == null || uri.getHost() == null) {
            throw new IllegalArgumentException(
                    "--upstream needs a URL with a host, such as https://example.openai.azure.com.");
        }
        return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath();
    }

    private static @Nullable String orNull(String name) {
        return name.isEmpty() ? null : name;
    }
}
