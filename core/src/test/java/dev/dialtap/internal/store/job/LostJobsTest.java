package dev.dialtap.internal.store.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.record.pipeline.Eventually;
import dev.dialtap.internal.runtime.KillableServers;
import dev.dialtap.internal.runtime.KillableServers.Server;
import dev.dialtap.internal.store.redis.Redis;
import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LostJobsTest {
    @RegisterExtension
    final LoggedMessages logged = new LoggedMessages();

    @RegisterExtension
    final KillableServers servers = new KillableServers();

    @TempDir
    Path root;

    private Redis redis;

    @AfterEach
    void stopRedis() {
        servers.stop();
        if (redis != null) {
            redis.close();
        }
    }

    @Test
    void jobsInMemoryOutliveKillsAndAreBilledOnce() throws IOException {
        Server first = servers.held(root.resolve("a"));
        List.of("early", "late").forEach(first::startJob);
        Server second = servers.held(first.kill());
        second.fetchJob("early");

        Server third = servers.running(second.kill());
        List.of("early", "late", "late").forEach(third::fetchJob);
        third.entries();
        Server last = servers.running(third.kill());
        List.of("early", "late").forEach(last::fetchJob);
        last.stop();

        assertThat(last.gists()).containsExactly("early completed 5", "late completed 5");
        assertThat(last.journals()).isEmpty();
    }

    @Test
    void openJobsOfManyRunsShareOneJournal() throws IOException {
        List<String> jobs = List.of("one", "two", "three");
        Server server = servers.held(root.resolve("a"));
        for (String job : jobs) {
            server.startJob(job);
            server = servers.held(server.kill());
        }

        assertThat(server.journals()).hasSize(1);
        jobs.forEach(server::fetchJob);
        assertThat(server.release().gists())
                .containsExactlyInAnyOrder("one completed 5", "two completed 5", "three completed 5");
    }

    @Test
    void aJobThatAnotherModuleBilledDoesNotComeBackToItsCreator() throws IOException {
        Server first = servers.held(root.resolve("a"));
        first.startJob("job");
        first.addModule("till");
        first.fetchJob("job");

        Server second = servers.held(first.kill());
        second.addModule("till");
        second.fetchJob("job");

        assertThat(second.release().gists()).containsExactly("job completed 5");
    }

    @Test
    void aRecoveredJobWithoutANamespaceThatWasBilledMeanwhileIsNotPutBack() throws IOException {
        Server early = servers.held(root.resolve("a"), onRedis(), "backgroundJob.namespace=");
        early.startJob("job");
        Path killed = early.kill();
        Server other = servers.running(root.resolve("b"), onRedis());
        other.fetchJob("job");
        Eventually.holds(() -> assertThat(other.gists()).containsExactly("job completed 5"));
        Eventually.until(() -> redis.commands().keys("*pending").isEmpty());

        Server second = servers.held(killed, onRedis());

        assertThat(second.count(MetricId.JOBS_RESTORED)).isZero();
        assertThat(second.hasJournaledCalls()).isFalse();
    }

    @Test
    void aRecoveredJobThatNeverEndsIsWrittenAsUnpriced() throws IOException {
        Server first = servers.held(root.resolve("a"));
        first.startJob("job");
        servers.letPass(Duration.ofDays(3));

        Server second = servers.running(first.kill());

        Eventually.holds(() -> assertThat(second.gists()).containsExactly("job failed job_expired no_usage"));
    }

    @Test
    void aFetchBillsAJobThatRedisHasJustLost() throws IOException {
        Server server = servers.held(root.resolve("a"), onRedis());
        server.startJob("job");
        redis.commands().flushall();

        server.fetchJob("job");
        Eventually.until(() -> server.count(MetricId.JOBS_CLAIMED) == 1);

        server.release();
        Eventually.holds(() -> assertThat(server.gists()).containsExactly("job completed 5"));
    }

    @Test
    void afterAnEmptyRestartOfRedisAnyServerCanBillTheJobs() throws IOException {
        Server creator = servers.running(root.resolve("a"), onRedis());
        List.of("one", "two").forEach(creator::startJob);
        redis.restart();
        Eventually.until(() -> creator.count(MetricId.JOBS_RESTORED) == 2);

        Server other = servers.running(root.resolve("b"), onRedis());
        List.of("one", "two").forEach(other::fetchJob);

        Eventually.holds(
                () -> assertThat(other.gists()).containsExactlyInAnyOrder("one completed 5", "two completed 5"));
        Eventually.until(() -> !creator.hasJournaledCalls());
        assertThat(creator.entries()).isEmpty();
    }

    @Test
    void aJobWhoseIndexWasEvictedIsStillScanned() throws IOException {
        Server server = servers.held(root.resolve("a"), onRedis());
        server.startJob("job");
        redis.commands().del(redis.commands().keys("*pending").get(0));
        servers.letPass(Duration.ofHours(24).plusMinutes(1));

        server.release();

        Eventually.holds(() -> assertThat(server.gists()).containsExactly("job failed job_expired no_usage"));
    }

    @Test
    void aJobThatRedisDroppedByAgeIsWrittenWithoutUsage() throws IOException {
        Server first = servers.held(root.resolve("a"), onRedis());
        first.startJob("job");
        redis.commands().flushall();
        servers.letPass(Duration.ofDays(3));

        Server second = servers.running(first.kill(), onRedis());

        assertThat(second.gists()).containsExactly("job failed job_expired no_usage");
        assertThat(second.count(MetricId.JOBS_RESTORED)).isZero();
    }

    @Test
    void aServerThatDiesHoldingALeaseWritesTheLineOnce() throws IOException {
        Server first = servers.held(root.resolve("a"), onRedis());
        first.startJob("job");
        first.fetchJob("job");
        Eventually.until(() -> first.count(MetricId.DEFERRED) == 1 && first.count(MetricId.JOBS_CLAIMED) == 1);
        assertThat(redis.commands().keys("*pending")).hasSize(1);

        Server second = servers.running(first.kill(), onRedis());

        Eventually.until(() -> redis.commands().keys("*pending").isEmpty() && !second.hasJournaledCalls());
        assertThat(second.gists()).containsExactly("job completed 5");
    }

    @Test
    void aJobBilledAgainAfterItsDeadHoldersLeaseRanOutHasTheSameIdsInBothLogs() throws IOException {
        Server first = servers.held(root.resolve("a"), onRedis());
        first.startJob("job");
        first.fetchJob("job");
        Eventually.until(() -> first.count(MetricId.DEFERRED) == 1 && first.count(MetricId.JOBS_CLAIMED) == 1);
        Path killed = first.kill();
        servers.letPass(Duration.ofMinutes(3));
        Server other = servers.running(root.resolve("b"), onRedis());
        other.fetchJob("job");
        Eventually.holds(() -> assertThat(other.gists()).containsExactly("job completed 5"));

        Server restarted = servers.running(killed, onRedis());

        assertThat(restarted.gists()).containsExactly("job completed 5");
        for (String id : List.of("/trace/trace_id", "/trace/core_span_id")) {
            assertThat(restarted.entries().get(0).at(id))
                    .isNotEmpty()
                    .isEqualTo(other.entries().get(0).at(id));
        }
    }

    private String onRedis() throws IOException {
        if (redis == null) {
            redis = Redis.start(root);
        }
        return "deploymentStats.redisUri=" + redis.uri();
    }
}
