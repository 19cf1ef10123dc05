package dev.dialtap.internal.store.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobFetcherTest {
    private static final BackgroundJob JOB = new BackgroundJob("job", "model", "alice");
    private static final String FINISHED = "{\"id\":\"job\",\"object\":\"response\",\"status\":\"completed\"}";

    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    /** An uncaught Error would end each scan at the same job, so that no later job is billed or expires. */
    @Test
    void anErrorOfOneSourceIsCountedAndTheNextIsAsked() {
        Metrics metrics = new Metrics();
        BackgroundJobSource broken = job -> {
            throw new NoClassDefFoundError();
        };
        FaultReporter faults = new FaultReporter(metrics, InstantSource.system());
        JobFetcher fetcher = new JobFetcher(
                List.of(broken, job -> Optional.of(new ByteArrayInputStream(FINISHED.getBytes(UTF_8)))),
                KnownProtocols.ALL.of(LlmApi.OPENAI_RESPONSES),
                new CapturePolicy(TestSettings.properties().read().capture(), faults),
                faults);

        assertThat(fetcher.endingOf(new JobHead(JOB, Instant.EPOCH, "", null))).isPresent();
        assertThat(fetcher.isKnown(JOB)).isTrue();
        assertThat(metrics.get(MetricId.FAULTS).value()).isOne();
    }
}
