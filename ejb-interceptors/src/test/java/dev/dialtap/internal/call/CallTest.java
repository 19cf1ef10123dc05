package dev.dialtap.internal.call;

import static dev.dialtap.internal.call.CallHarness.answer;
import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.span.CallSpan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.Caller;
import dev.dialtap.api.LlmApi;
import dev.dialtap.api.NestingLimitException;
import dev.dialtap.api.Usage;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallTest {
    private static final String QUESTION = "{\"model\":\"wren\",\"messages\":[]}";
    private static final String ANSWER =
            "{\"choices\":[{\"finish_reason\":\"stop\"}],\"usage\":{\"prompt_tokens\":4,\"completion_tokens\":5}}";
    private static final RequestInfo STEP = RequestInfo.ofInvocation(CallTest.class, "step");

    private final CallHarness rig = new CallHarness();

    @Test
    void onlyTheFirstFinishCountsAndLaterStatementsAreIgnored() {
        Call call = rig.post(QUESTION);
        call.finish(200);
        call.handle().deployment("late");
        call.finish(500);

        assertThat(rig.results).singleElement().satisfies(result -> {
            assertThat(result.entry().response().status()).isEqualTo(200);
            assertThat(result.entry().deployment()).isEqualTo("wren");
        });
        assertThat(call.handle().issueKey()).isEmpty();
        assertThat(rig.meter(MetricId.CALLS)).isOne();
        assertThat(rig.meter(MetricId.OPEN)).isZero();
    }

    @Test
    void theDeploymentIsTheStatedOneElseThePathsElseTheModel() {
        String path = "/openai/deployments/heron/chat/completions";
        Call stated = rig.post(path, QUESTION, CallSpan.NONE);
        stated.handle().deployment("kite");

        assertThat(rig.finish(stated, 200).deployment()).isEqualTo("kite");
        assertThat(rig.finish(rig.post(path, QUESTION, CallSpan.NONE), 200).deployment())
                .isEqualTo("heron");
        assertThat(rig.finish(rig.post(QUESTION), 200).deployment()).isEqualTo("wren");
    }

    @ParameterizedTest
    @CsvSource({
        "/a/chat/completions,       OPENAI_CHAT_COMPLETIONS",
        "/a/chat/completions/,      OPENAI_CHAT_COMPLETIONS",
        "/embeddings,               OPENAI_EMBEDDINGS",
        "/openai/v1/responses,      OPENAI_RESPONSES",
        "/openai/v1/responses/r1,   OPENAI_RESPONSES",
        "/v1/messages,              ANTHROPIC_MESSAGES",
        "/v1/messages/batches,",
        "/v1/responses/r1/input_items,",
        "/myembeddings,",
        "/,"
    })
    void thePathsEndingNamesTheApi(String path, LlmApi api) {
        Route route = RequestPaths.route("POST", path);
        assertThat(route == null ? null : route.api()).isEqualTo(api);
        assertThat(RequestPaths.withoutParameters(path.replace("/v1", "/v1;a=b") + ";jsessionid=1"))
                .isEqualTo(path);
    }

    @Test
    void statedUsageReplacesTheBodys() {
        Call call = rig.post(QUESTION);
        answer(call, ANSWER);
        call.handle().usage(Usage.of(1, 2));

        assertThat(rig.finish(call, 200).charges().usage()).isEqualTo(Usage.of(1, 2));
    }

    @Test
    void aFetchOfAStoredResponseHasNoUsage() {
        Call call = rig.calls.open(
                new RequestInfo("HTTP/1.1", "GET", "/", "/v1/responses/r1", -1, CapturedHeaders.NONE), CallSpan.NONE);
        answer(
                call,
                "{\"id\":\"r1\",\"object\":\"response\",\"status\":\"completed\",\"usage\":{\"input_tokens\":40}}");

        assertThat(rig.finish(call, 200).charges().usage()).isNull();
        assertThat(rig.meter(MetricId.WITHOUT_USAGE)).isZero();
    }

    @Test
    void onlyASuccessWithoutUsageIsCountedAsSuch() {
        Call silent = rig.post(QUESTION);
        answer(silent, "{\"choices\":[{\"finish_reason\":\"stop\"}]}");
        silent.finish(200);
        rig.post(QUESTION).finish(429);
        rig.post("/login", "", CallSpan.NONE).finish(200);

        assertThat(rig.meter(MetricId.WITHOUT_USAGE)).isOne();
    }

    @Test
    void usageThatArrivesAfterTheClientLeftStillCounts() {
        Call call = rig.post(QUESTION);
        answer(call, "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\n");
        byte[] rest = ("data: " + ANSWER + "\n\n").getBytes(UTF_8);
        call.handle().undelivered(rest, 0, rest.length);
        CallRecord entry = rig.finish(call, 200);

        assertThat(entry.response().outcome()).isEqualTo(Outcome.ABORTED);
        assertThat(entry.charges().usage().completionTokens()).isEqualTo(5);
    }

    @Test
    void theTimeToTheFirstChunkRunsToTheFirstEventNotTheFirstByte() {
        Call call = rig.post(QUESTION);
        answer(call, "\n\n: keep-alive\n\n");
        rig.pass(Duration.ofMillis(70));
        answer(call, "data: " + ANSWER + "\n\n");
        rig.pass(Duration.ofMillis(30));
        CallRecord.Response response = rig.finish(call, 200).response();

        assertThat(response.timeToFirstChunkMs()).isEqualTo(70);
        assertThat(response.durationMs()).isEqualTo(100);
    }

    @Test
    void proseWhereAnErrorCodeBelongsIsNotKept() {
        Call call = rig.post(QUESTION);
        answer(call, "{\"error\":{\"type\":\"your prompt was: a secret\"}}");

        assertThat(rig.finish(call, 400).response().outcome().errorType()).isEqualTo("_OTHER");
    }

    @Test
    void aStopFinishesOpenCallsAsAborted() {
        Call call = rig.post(QUESTION);
        call.responseStarted(200, null);
        rig.calls.close(Duration.ZERO);
        call.finish(200);

        assertThat(rig.results)
                .singleElement()
                .extracting(result -> result.entry().response().outcome())
                .isEqualTo(new Outcome(Outcome.Status.ABORTED, "application_stopped"));
    }

    @Test
    void withoutAnSdkEachCallHasIdsOfItsOwnAndAChildSharesItsParentsTrace() {
        Call parent = rig.post(QUESTION);
        parent.handle().caller(Caller.ofProject("atlas").withSecured(true));
        CallRecord child = rig.finish(rig.calls.openNested(STEP, "step", parent), 200);
        CallRecord.Trace root = rig.finish(parent, 200).trace();

        assertThat(root.traceId())
                .matches("[0-9a-f]{32}")
                .isEqualTo(child.trace().traceId())
                .isEqualTo(child.trace().rootTraceId());
        assertThat(root.spanId())
                .matches("[0-9a-f]{16}")
                .isEqualTo(child.trace().parentSpanId())
                .isNotEqualTo(child.trace().spanId());
        assertThat(child.identity().project()).isEqualTo("atlas");
        assertThat(child.bodies()).isEqualTo(Bodies.Omitted.SECURED);
        assertThat(child.parentDeployment()).isEqualTo("wren");
    }

    @Test
    void whatRunsAfterANestedCallHasItsResultBelongsToTheCallAroundIt() {
        Call root = rig.post(QUESTION);
        Call step = rig.calls.openNested(STEP, "step", root);
        assertThat(step.innermostOpen()).isSameAs(step);

        step.answeredWhen(() -> true);
        assertThat(step.innermostOpen()).isSameAs(root);
    }

    @Test
    void pastTheDepthLimitNoKeyIsIssuedAndThePathStopsGrowing() {
        Call call = rig.post(QUESTION);
        for (int depth = 2; depth < CallPaths.MAX_DEPTH; depth++) {
            call = rig.calls.openNested(STEP, "step", call);
        }
        assertThat(call.handle().issueKey()).isPresent();
        Call deepest = rig.calls.openNested(STEP, "step", call);

        assertThatThrownBy(deepest.handle()::issueKey)
                .isInstanceOf(NestingLimitException.class)
                .hasMessageContaining("16 deep");
        assertThat(rig.finish(rig.calls.openNested(STEP, "step", deepest), 200).executionPath())
                .hasSize(CallPaths.MAX_DEPTH)
                .startsWith("wren");
    }
}
