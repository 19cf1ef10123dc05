package dev.dialtap.internal.privacy;

import static dev.dialtap.internal.call.CallHarness.CHAT;
import static dev.dialtap.internal.privacy.mask.Planted.EMAIL;
import static dev.dialtap.internal.protocol.Wire.delta;
import static dev.dialtap.internal.protocol.Wire.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.api.AnalyticsBodyFilter;
import dev.dialtap.api.AnalyticsBodyFilter.Part;
import dev.dialtap.api.Caller;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallHarness;
import dev.dialtap.internal.log.journal.EndedCall;
import dev.dialtap.internal.protocol.Wire;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.util.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BodyPrivacyTest {
    private static final String EMAILS = "analytics.maskBodies=emails";
    private static final String QUESTION = "{'model':'m','messages':[{'content':'" + EMAIL + "'}]}";
    private static final String ANSWER =
            "{'choices':[{'message':{'content':'ok'}}],'usage':{'prompt_tokens':4,'completion_tokens':1}}";

    @Test
    void byDefaultOnlyCredentialMembersAreMaskedAlsoWhereTheAnswerRepeatsThem() {
        String tools = "'tools':[{'type':'mcp','authorization':'open sesame'}]";
        String stream = Wire.sse("{'type':'response.completed','response':{'status':'completed'," + tools + "}}");

        JsonNode entry = new PrivateCalls().entry("/v1/responses", "{'input':'" + EMAIL + "'," + tools + "}", stream);

        assertThat(entry.toString()).contains(EMAIL).doesNotContain("sesame");
        assertThat(entry.at("/response/body").textValue())
                .isEqualTo(stream.replace("open sesame", "[masked:credentials]"));
        assertThat(entry.get("masked")).isEqualTo(Wire.tree("{'credentials':2}"));
    }

    @Test
    void anErrorThatQuotesACredentialInItsMessageDoesNotKeepIt() {
        String request = "{'tools':[{'authorization':'open/sesame-0123456789','headers':{'A':'Bearer abracadabra'}}]}";
        String error = "{'error':{'message':'Bad {`authorization`: `%s`}, or %s..., or token %s'}}";

        JsonNode entry = new PrivateCalls()
                .entry(CHAT, request, error.formatted("open\\/sesame-0123456789", "open/sesame-01234", "abracadabra"));

        String marker = "[masked:credentials]";
        assertThat(entry.at("/response/body").textValue()).isEqualTo(json(error.formatted(marker, marker, marker)));
        assertThat(entry.get("masked")).isEqualTo(Wire.tree("{'credentials':5}"));
    }

    @Test
    void tokenListsAreEmptiedWhenAFilterChangesTheText() {
        AnalyticsBodyFilter replacing = body -> body.text().replace("Bluebird", "X");
        String answer = "{'choices':[{'message':{'content':'%s'},'logprobs':{%s}}],'prompt_token_ids':[%s]}";

        JsonNode entry = new PrivateCalls(List.of(replacing))
                .entry(
                        CHAT,
                        "{'messages':[{'content':'Bluebird'}]}",
                        answer.formatted("Bluebird", "'content':[{'token':'Blue'},{'token':'bird'}]", "7,8"));

        assertThat(entry.at("/response/body").textValue()).isEqualTo(json(answer.formatted("X", "", "")));
    }

    @ParameterizedTest
    @CsvSource({"401,***", "403,***", "404,***", "200,secret"})
    void rejectedAnonymousRequestHasNoBodiesAndAMaskedQuery(int status, String logged) {
        PrivateCalls calls = new PrivateCalls();

        CallRecord record = calls.harness.finish(calls.open(CHAT + "?q=secret", "{}", CallSpan.NONE), status);

        assertThat(record.request().uri()).isEqualTo(CHAT + "?q=" + logged);
    }

    @Test
    void sampledOutJobKeepsBodiesForAFailureButNotOnItsSpan() {
        PrivateCalls calls = new PrivateCalls("analytics.bodySampleRate=0", "analytics.keepFailedBodies=true");
        List<CallRecord> published = new ArrayList<>();
        Call create = calls.open("/v1/responses", json("{'input':'Why?'}"), new CallSpan() {
            @Override
            public Ids ids() {
                return span(1).ids();
            }

            @Override
            public void publish(CallRecord result) {
                published.add(result);
            }
        });
        CallHarness.answer(create, json("{'id':'r1','object':'response','status':'queued'}"));
        create.finish(200);

        calls.entry("/v1/responses/r1/cancel", "", "{'id':'r1','status':'failed','error':{'code':'server_error'}}");

        assertThat(published).extracting(CallRecord::bodies).containsExactly(Bodies.Omitted.SAMPLED);
        assertThat(calls.harness.results.stream().map(PrivateCalls::entry))
                .anyMatch(job -> job.at("/request/body").asText().contains("Why?"));
    }

    @Test
    void maskingWaitsForTheFirstOutputAndRunsOnce() {
        List<String> seen = new ArrayList<>();
        AnalyticsBodyFilter watching = body -> {
            seen.add(body.part() + " " + body.deployment() + " " + body.text().contains(EMAIL));
            return body.text();
        };
        PrivateCalls calls = new PrivateCalls(List.of(watching), EMAILS);

        CallRecord record = calls.record(CHAT, json(QUESTION), json(ANSWER).getBytes(UTF_8));

        assertThat(seen).isEmpty();
        assertThat(EndedCall.withoutContent(record, uri -> uri).bodies()).isEqualTo(Bodies.Omitted.RECOVERED);
        assertThat(PrivateCalls.entry(record)).isEqualTo(PrivateCalls.entry(record));
        assertThat(seen).containsExactly("REQUEST m false", "ANSWER m false");
        assertThat(calls.harness.metrics.all())
                .filteredOn(metric -> metric.name().equals("dial_analytics_masked_values_total"))
                .extracting(Metric::value)
                .containsExactly(1L);
    }

    @Test
    void changedAnswerOmitsTheStreamAndNullFromAFilterOmitsAllBodies() {
        String stream = Wire.sse(delta("{'content':'Blue'}"), delta("{'content':'bird'}"));
        AnalyticsBodyFilter replacing = body -> body.text().replace("Bluebird", "X");
        AnalyticsBodyFilter refusing = body -> body.part() == Part.STREAM ? null : body.text();

        assertThat(new PrivateCalls(List.of(replacing))
                        .entry(CHAT, "{}", stream)
                        .toString())
                .contains("stream_omitted")
                .doesNotContain("Blue");
        assertThat(omitted(new PrivateCalls(List.of(refusing)).entry(CHAT, "{}", stream)))
                .isEqualTo("filtered");
    }

    @Test
    void aFilterThatWithholdsTheBodiesWithholdsTheQueryBeforeTheSpanGetsIt() {
        AnalyticsBodyFilter refusing = body -> null;

        CallRecord record = new PrivateCalls(List.of(refusing)).record(CHAT + "?alt=sse&q=secret", "{}", new byte[0]);

        assertThat(record.request().uri()).isEqualTo(CHAT + "?alt=sse&q=***");
    }

    @Test
    void aFilterThatLeavesTheAnswerAloneAlsoFiltersTheStream() {
        String stream = ": note\n\n" + Wire.sse(Wire.delta("{'content':'hi'}"));
        AnalyticsBodyFilter replacing = body -> body.text().replace("note", "x");
        AnalyticsBodyFilter withholding = body -> body.text().contains("note") ? null : body.text();

        JsonNode entry = new PrivateCalls(List.of(replacing)).entry(CHAT, QUESTION, stream);

        assertThat(entry.at("/response/body").textValue()).isEqualTo(stream.replace("note", "x"));
        assertThat(entry.get("assembled_response").textValue()).contains("hi");
        assertThat(omitted(new PrivateCalls(List.of(withholding)).entry(CHAT, QUESTION, stream)))
                .isEqualTo("filtered");
    }

    @Test
    void aFilterThatWithholdsOnlyTheAnswerOmitsTheRequestToo() {
        AnalyticsBodyFilter withholding = body -> body.text().contains("choices") ? null : body.text();

        JsonNode entry = new PrivateCalls(List.of(withholding)).entry(CHAT, QUESTION, ANSWER);

        assertThat(omitted(entry)).isEqualTo("filtered");
        assertThat(entry.toString()).doesNotContain(EMAIL);
    }

    @Test
    void textThatAFilterLengthensIsCutAtTheBodyLimit() {
        AnalyticsBodyFilter growing = body -> "x".repeat(5000);

        JsonNode entry =
                new PrivateCalls(List.of(growing), "analytics.maxBodyBytes=2048").entry(CHAT, QUESTION, ANSWER);

        assertThat(entry.at("/request/body").textValue()).isEqualTo("x".repeat(2048) + ">>");
    }

    @Test
    void aQueryValueThatCannotBeSearchedIsMasked() {
        JsonNode entry = new PrivateCalls(EMAILS).entry(CHAT + "?q=a%00%40%00b%00&alt=sse", "{}", ANSWER);

        assertThat(entry.at("/request/uri").textValue()).isEqualTo(CHAT + "?q=***&alt=sse");
    }

    @ParameterizedTest
    @ValueSource(strings = {"eyJhbGciOiJSUzI1NiJ9.%s.c2lnbmF0dXJl", "%s"})
    void aFailedRequestWhoseCredentialWasCutAsAFileHasNoBodies(String form) {
        String token = form.formatted("AbCd".repeat(1_100));

        JsonNode entry = new PrivateCalls("analytics.collectInlineFiles=false")
                .entry(CHAT, "{'model':'m',,'api_key':'" + token + "'}", "{'error':{'message':'near " + token + "'}}");

        assertThat(entry.toString()).doesNotContain("AbCdAbCd");
        assertThat(omitted(entry)).isEqualTo("filter_failed");
    }

    @Test
    void aPlaceholderKeyInAngleBracketsDoesNotCostTheBodies() {
        JsonNode entry =
                new PrivateCalls().entry(CHAT, "{'api_key':'<<YOUR_API_KEY>>'}", "{'error':{'message':'bad key'}}");

        assertThat(entry.at("/response/body").asText()).contains("bad key");
    }

    @Test
    void aFailedRequestWithTooManyCredentialsToSearchItsErrorHasNoBodies() {
        String headers = IntStream.range(0, 33)
                .mapToObj(n -> "'h%d':'credential-%<d'".formatted(n))
                .collect(Collectors.joining(","));

        JsonNode entry = new PrivateCalls()
                .entry(CHAT, "{'extra_headers':{" + headers + "}}", "{'error':{'message':'credential-32'}}");

        assertThat(omitted(entry)).isEqualTo("filter_failed");
    }

    @Test
    void aQuoteThatDiffersWithinACharacterIsMaskedUpToThatCharactersEnd() {
        JsonNode entry = new PrivateCalls()
                .entry(CHAT, "{'api_key':'0123456789abcdefé'}", "{'error':{'message':'0123456789abcdefè!'}}");

        assertThat(entry.at("/response/body").textValue())
                .isEqualTo(json("{'error':{'message':'[masked:credentials]!'}}"));
    }

    @Test
    void oneVendorsCredentialMemberIsMaskedInAnotherVendorsFormat() {
        String request = "{'mcp_servers':[{'authorization_token':'sesame'}],'api_key':'sesame'}";

        for (String path : List.of(CHAT, "/v1beta/models/g:generateContent", "/model/m/converse")) {
            assertThat(new PrivateCalls()
                            .entry(path, request, ANSWER)
                            .at("/request/body")
                            .textValue())
                    .isEqualTo(json(request.replace("sesame", "[masked:credentials]")));
        }
    }

    @Test
    void bodyBeyondMaskingLimitsIsOmittedButStillBilled() {
        JsonNode entry = new PrivateCalls(EMAILS).entry(CHAT, "{'a':'" + "a@b.io ".repeat(100_001) + "'}", ANSWER);

        assertThat(omitted(entry)).isEqualTo("filter_failed");
        assertThat(entry.at("/token_usage/prompt_tokens").intValue()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({
        "analytics.collectBodies=false,false",
        "analytics.collectBodies=true,true",
        "analytics.bodySampleRate=0,false"
    })
    void withoutBodiesAQueryKeepsOnlyHarmlessValues(String setting, boolean secured) {
        PrivateCalls calls = new PrivateCalls(setting);
        String query = "?api-version=2024-10-21&prompt=a+secret&alt=two%20words&my%20secret&a%20b=c&empty=";
        Call call = calls.open(CHAT + query, "{}", CallSpan.NONE);
        call.handle().caller(Caller.ofProject("p").withSecured(secured));
        call.handle().upstreamUri("http://up/x" + query);

        JsonNode entry = PrivateCalls.entry(calls.harness.finish(call, 200));

        String kept = "?api-version=2024-10-21&prompt=***&alt=***&***&***&empty=";
        assertThat(entry.at("/request/uri").textValue()).isEqualTo(CHAT + kept);
        assertThat(entry.at("/response/upstream_uri").textValue()).isEqualTo("http://up/x" + kept);
    }

    @Test
    void withBodiesAQueryLosesOnlyTheValuesThatMaskingFinds() {
        String uri = CHAT + "?q=ask+user.one%40example.com&prompt=hello";

        assertThat(new PrivateCalls()
                        .entry(uri, "{}", ANSWER)
                        .at("/request/uri")
                        .textValue())
                .isEqualTo(uri);
        assertThat(new PrivateCalls(EMAILS)
                        .entry(uri, "{}", ANSWER)
                        .at("/request/uri")
                        .textValue())
                .isEqualTo(CHAT + "?q=***&prompt=hello");
    }

    @Test
    void theRateIsTheShareOfTracesAndTheBillIsNeverSampled() {
        PrivateCalls calls = new PrivateCalls(
                "analytics.bodySampleRate=25%",
                "pricing.m.unit=char_without_whitespace", "pricing.m.prompt=1", "pricing.m.completion=0");

        List<JsonNode> entries = IntStream.range(0, 2_000)
                .mapToObj(trace -> traced(calls, trace, 200))
                .toList();

        assertThat(entries.stream().filter(entry -> omitted(entry) == null).count())
                .isBetween(440L, 560L);
        assertThat(entries).allSatisfy(entry -> {
            assertThat(omitted(entry)).isIn(null, "sampled");
            assertThat(entry.at("/token_usage/deployment_price").intValue()).isEqualTo(EMAIL.length());
        });
    }

    @Test
    void aTreeIsKeptOrLeftOutWholeThoughAChildHasATraceOfItsOwn() {
        PrivateCalls calls = new PrivateCalls("analytics.bodySampleRate=0.5");
        for (int trace = 0; trace < 40; trace++) {
            Call root = calls.open(CHAT, "{}", span(trace));
            root.span();
            Call child = calls.open(CHAT, "{}", span(1_000 + trace));
            assertThat(child.handle().joinParent(root.handle().issueKey().orElseThrow()))
                    .isTrue();

            CallRecord ofChild = calls.harness.finish(child, 200);
            CallRecord ofRoot = calls.harness.finish(root, 200);

            assertThat(ofRoot.trace().traceId()).isNotEqualTo(ofChild.trace().traceId());
            assertThat(ofRoot.bodies()).hasSameClassAs(ofChild.bodies());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "keepFailedBodies=false, 500, sampled",
        "keepFailedBodies=true, 500,",
        "keepFailedBodies=true, 200, sampled",
        "projects.Team.bodySampleRate=1, 200,",
        "projects.other.bodySampleRate=1, 200, sampled",
        "deployments.m.bodySampleRate=1, 200,",
        "deployments.m.bodySampleRate=1;projects.team.bodySampleRate=0;keepFailedBodies=true, 500, disabled",
        "deployments.m.bodySampleRate=1;collectBodies=false, 200, disabled"
    })
    void failuresAndOverridesOutrankTheRate(String settings, int status, String reason) {
        PrivateCalls calls = new PrivateCalls(("analytics.bodySampleRate=0;" + settings).replace(";", "\nanalytics."));

        assertThat(omitted(traced(calls, 1, status))).isEqualTo(reason);
    }

    @Test
    void jobKeepsItsAnswerWhenItsFetchIsSampledOut() {
        PrivateCalls calls = new PrivateCalls(
                EMAILS,
                "analytics.collectInlineFiles=false",
                "analytics.bodySampleRate=0",
                "analytics.projects.kept.bodySampleRate=1");
        Call create = calls.open("/v1/responses", json("{'input':'" + EMAIL + "'}"), CallSpan.NONE);
        create.handle().caller(Caller.ofProject("kept"));
        CallHarness.answer(create, json("{'id':'r1','object':'response','status':'queued'}"));
        create.finish(200);

        calls.entry(
                "/v1/responses/r1/cancel",
                "",
                "{'id':'r1','status':'cancelled','output':[{'text':'" + EMAIL
                        + "'},{'type':'image_generation_call','result':'AAAA'}]}");

        assertThat(calls.harness.results.stream().map(PrivateCalls::entry))
                .satisfiesExactlyInAnyOrder(fetch -> assertThat(omitted(fetch)).isEqualTo("sampled"), job -> {
                    assertThat(job.get("masked")).isEqualTo(Wire.tree("{'emails':2}"));
                    assertThat(job.get("inline_files"))
                            .isEqualTo(Wire.tree("[{'field':'response.body','path':'/output/1/result','size':3}]"));
                });
    }

    @Test
    void theQuestionAfterAnImageLargerThanTheLimitIsKept() {
        String request =
                "{'messages':[{'content':[{'image_url':{'url':'data:image/png;base64,%s'}},{'text':'Who?'}]}]}";

        JsonNode entry = new PrivateCalls("analytics.collectInlineFiles=false", "analytics.maxBodyBytes=1000")
                .entry(CHAT, request.formatted("A".repeat(400_000)), ANSWER);

        assertThat(entry.at("/request/body").textValue()).isEqualTo(json(request.formatted("")));
        assertThat(entry.get("inline_files"))
                .isEqualTo(
                        Wire.tree(
                                "[{'field':'request.body','path':'/messages/0/content/0/image_url/url','mime':'image/png','size':300000}]"));
    }

    private static JsonNode traced(PrivateCalls calls, int trace, int status) {
        Call call = calls.open(CHAT, json(QUESTION), span(trace));
        call.handle().caller(Caller.ofProject("team"));
        CallHarness.answer(call, json(ANSWER));
        return PrivateCalls.entry(calls.harness.finish(call, status));
    }

    private static CallSpan span(int trace) {
        return new CallSpan() {
            @Override
            public Ids ids() {
                return new Ids("%032x".formatted(trace), "%016x".formatted(trace), "01");
            }
        };
    }

    private static String omitted(JsonNode entry) {
        return entry.path("bodies_omitted").textValue();
    }
}
