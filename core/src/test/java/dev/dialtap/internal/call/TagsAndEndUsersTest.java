package dev.dialtap.internal.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.privacy.capture.MapHeaders;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.CallSpan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TagsAndEndUsersTest {
    /** {@code printf saltann | sha256sum} */
    private static final String ANN = "43e65e7f7ea7c28977d9a35c20b581e4ef68c04bb062306cce46e9b51a88910a";

    private final CallHarness harness = new CallHarness(
            "analytics.collectBodies=false",
            "analytics.tagHeaders=X-Cost-Centre = Cost_Centre, x-cost-center=cost_centre, X-Env",
            "identityProviders.main.loggingKey=email",
            "identityProviders.main.loggingSalt=salt");

    @Test
    void headersBecomeTagsInAnyLetterCase() {
        Call call = open(CallHarness.CHAT, "{}", "x-cost-centre", " \"4711 ", "X-Cost-Center", "9", "X-ENV", "prod");

        assertThat(EntryJson.of(harness.finish(call, 200), false))
                .contains("\"tags\":{\"cost_centre\":\"\\\"4711\",\"x-env\":\"prod\"}");
    }

    @Test
    void omitsTagsAndEndUserWhenTheCallHasNone() {
        Call call = open(CallHarness.CHAT, "{\"user\":\" \"}", "X-Env", " ");

        assertThat(EntryJson.of(harness.finish(call, 200), false)).doesNotContain("tags", "end_user");
    }

    @Test
    void childInheritsTagsUnlessTheApplicationOverridesThem() {
        Call parent = open(CallHarness.CHAT, "{\"user\":\"ann\"}", "X-Cost-Centre", "1", "X-Env", "prod");
        parent.handle().tag("Feature", "search");
        parent.handle().tag("step", "plan");
        Call child = open(CallHarness.CHAT, "{\"user\":\"bob\"}", "X-Cost-Centre", "2");
        assertThat(child.handle().joinParent(parent.handle().issueKey().orElseThrow()))
                .isTrue();
        child.handle().tag("step", "answer");
        child.handle().tag("x-env", "");

        CallRecord entry = harness.finish(child, 200);

        assertThat(entry.headers().tags()).isEqualTo(Map.of("cost_centre", "1", "feature", "search", "step", "answer"));
        assertThat(entry.identity().endUserId()).isEqualTo(ANN);
    }

    @Test
    void aValueThatWasCutIsTheSameOnAChild() {
        Call parent = open(CallHarness.CHAT, "{}");
        parent.handle().tag("team", "研".repeat(100));
        Call child = open(CallHarness.CHAT, "{}");
        child.handle().joinParent(parent.handle().issueKey().orElseThrow());

        assertThat(harness.finish(child, 200).headers().tags()).containsEntry("team", "研".repeat(85) + ">>");
    }

    @Test
    void aValueThatWasCutIsTheSameOnACallThatCopiesItsCaller() {
        Call request = open(CallHarness.CHAT, "{}");
        request.handle().tag("team", "研".repeat(100));
        Call fromFilter = open(CallHarness.CHAT, "{}");
        request.attribute(from -> fromFilter.attribute(to -> to.copyCaller(from)));

        assertThat(harness.finish(fromFilter, 200).headers().tags()).containsEntry("team", "研".repeat(85) + ">>");
    }

    @Test
    void tagsAreBoundedInNumberNameAndSize() {
        Call call = open(CallHarness.CHAT, "{}", "X-Env", "prod");
        call.handle().tag("two words", "x");
        for (int tag = 0; tag < 20; tag++) {
            call.handle().tag("t" + tag, "x".repeat(1_000));
        }

        assertThat(harness.finish(call, 200).headers().tags())
                .hasSize(16)
                .containsEntry("t15", "x".repeat(256) + ">>")
                .doesNotContainKeys("t16", "two words");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/chat/completions   | {"user":"ann"}
            /v1/chat/completions   | {"safety_identifier":"","user":"\\u0061nn"}
            /v1/responses          | {"user":"bob","safety_identifier":"ann"}
            /v1/completions        | {"model":"m","prompt":"Hi","user":"ann"}
            /v1/embeddings         | {"user":"ann"}
            /v1/images/generations | {"model":"m","prompt":"Hi","user":"ann"}
            /v1/messages           | {"metadata":{"user_id":"ann"}}
            """)
    void logsTheEndUserOnlyAsAHash(String path, String body) {
        CallRecord entry = harness.finish(open(path, body), 200);

        assertThat(EntryJson.of(entry, false)).contains("\"end_user\":{\"id\":\"" + ANN + "\"}");
        assertThat(entry.toString()).doesNotContain("=ann");
    }

    @Test
    void anEndUserOfAnyLengthLeavesTheModelKnown() {
        Call call = open(CallHarness.CHAT, "{\"user\":\"" + "x".repeat(200_000) + "\",\"model\":\"lark\"}");

        assertThat(harness.finish(call, 200).deployment()).isEqualTo("lark");
    }

    @Test
    void omitsTheEndUserWhenUserIdsAreNotLogged() {
        CallHarness plain = new CallHarness();

        assertThat(plain.finish(plain.post("{\"user\":\"ann\"}"), 200)
                        .identity()
                        .endUserId())
                .isNull();
    }

    @Test
    void rejectedAnonymousRequestHasNoTagsOrEndUser() {
        Call call = open(CallHarness.CHAT, "{\"user\":\"ann\"}", "X-Env", "prod");

        assertThat(EntryJson.of(harness.finish(call, 401), false)).doesNotContain("tags", "end_user");
    }

    @Test
    void failedCallOfAKnownCallerKeepsTagsAndEndUser() {
        Call call = open(CallHarness.CHAT, "{\"user\":\"ann\"}", "X-Env", "prod");
        call.handle().caller(Caller.ofProject("atlas"));

        assertThat(EntryJson.of(harness.finish(call, 429), false)).contains("tags", ANN);
    }

    @Test
    void aCredentialIsNeverATagAndABadNameIsRefused() {
        TestSettings credential = TestSettings.properties("analytics.tagHeaders=Api-Key=team");

        assertThat(credential.read().capture().headers().tagHeaders()).isEmpty();
        assertThat(credential.warnings()).anyMatch(warning -> warning.contains("credential header"));
        assertThatThrownBy(() -> TestSettings.properties("analytics.tagHeaders=X-Team=cost/centre")
                        .read())
                .hasMessageContainingAll("analytics.tagHeaders", "A tag's name is");
    }

    private Call open(String path, String body, String... headers) {
        Map<String, List<String>> sent = new HashMap<>();
        for (int at = 0; at < headers.length; at += 2) {
            sent.put(headers[at], List.of(headers[at + 1]));
        }
        CapturePolicy capture = harness.calls.context().capture();
        Call call = harness.calls.open(
                new RequestInfo("HTTP/1.1", "POST", path, path, -1, capture.headers(new MapHeaders(sent))),
                CallSpan.NONE);
        byte[] bytes = body.getBytes(UTF_8);
        call.requestBody(null).write(bytes, 0, bytes.length);
        call.requestBody(null).end();
        return call;
    }
}
