package dev.dialtap.internal.record.pipeline;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.call.CallHarness.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.AnalyticsBodyFilter;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallHarness;
import dev.dialtap.internal.log.line.EntryJson;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Wire;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.content.FilePlace;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.TestRecords;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.conversation.Conversation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each thing that the architecture page says takes one class is added here in one class. */
class ExtensionPointsTest {
    /** An API with a path, parameters, usage and events of its own. */
    private static final class Poems implements AnswerReader {
        private static final JsonSelector ANSWER =
                JsonSelector.facts("words_in", "words_out", "done").with(JsonSelector.FRAGMENT, "verse");

        private static final LlmProtocol PROTOCOL = LlmProtocol.named("poems", "poems", "rhyme")
                .content(
                        FilePlaces.NONE.with(FilePlace.IMAGE, "muses[].portrait"),
                        SensitiveMembers.NONE.with(SensitiveMembers.Kind.CREDENTIAL, "library.card"),
                        MessageFormat.NONE.withInput("theme").withOutput("verse"))
                .at("/poems")
                .requests(RequestFormat.of().with(Parameter.MODEL, "poet"))
                .answers(ANSWER, Poems::new);

        @Override
        public void readBody(Json body, MetadataBuilder metadata) {
            metadata.output(body.get("verse"));
            if (!body.get("done").isBlank()) {
                metadata.terminated();
                metadata.usage(Counts.builder()
                        .put(INPUT, metadata.counts().read(body, "words_in"))
                        .put(OUTPUT, metadata.counts().read(body, "words_out"))
                        .build());
            }
        }

        @Override
        public void merge(Json event, AssembledAnswer answer) {
            answer.append(answer.root(), "verse", event.get("verse"));
        }
    }

    @Test
    void anApiInOneClassIsReadAssembledPricedAndLogged() {
        CallHarness harness = new CallHarness(
                new Protocols(List.of(Poems.PROTOCOL)),
                List.of(),
                SpanFactory.NONE,
                0,
                "pricing.basho.prompt=1",
                "pricing.basho.completion=5");
        Call call = harness.post("/v1/poems", "{\"poet\":\"basho\"}", CallSpan.NONE);
        answer(
                call,
                "data: {\"verse\":\"old \"}\n\ndata: {\"verse\":\"pond\"}\n\ndata: {\"done\":true,\"words_in\":3,\"words_out\":2}\n\n");

        CallRecord record = harness.finish(call, 200);

        assertThat(record.llm().operation()).isEqualTo("rhyme");
        assertThat(EntryJson.of(record, false))
                .contains(
                        "\"deployment_price\":13",
                        "\"deployment\":\"basho\"",
                        "\"status\":\"completed\"",
                        "\"assembled_response\":\"{\\\"verse\\\":\\\"old pond\\\"}\"");
    }

    @Test
    void anApiInOneClassHasItsFilesRemovedItsCredentialsMaskedAndItsMessagesRead() {
        Protocols poems = new Protocols(List.of(Poems.PROTOCOL));
        CallHarness harness =
                new CallHarness(poems, List.of(), SpanFactory.NONE, 0, "analytics.collectInlineFiles=false");
        String request = Wire.json("{'theme':'frogs','muses':[{'portrait':'%s'}],'library':{'card':'%s'}}");
        Call call = harness.post("/v1/poems", request.formatted("AAAA", "1234"), CallSpan.NONE);
        answer(call, "{\"verse\":\"old pond\",\"done\":true}");

        CallRecord record = harness.finish(call, 200);
        Conversation conversation = Conversation.of(record, poems, 1024);

        assertThat(((Bodies.Kept) record.bodies().resolve()).request())
                .hasToString(request.formatted("", "[masked:credentials]"));
        assertThat(conversation.inputMessages()).contains("frogs");
        assertThat(conversation.outputMessages()).contains("old pond");
    }

    @Test
    void aBodyFilterRunsBeforeTheStoreAndAgainOnAJobsAnswer() {
        AnalyticsBodyFilter redact = body -> body.text().replace("secret", "***");
        CallHarness harness = new CallHarness(KnownProtocols.ALL, List.of(redact), SpanFactory.NONE, 0);
        Call create = harness.post("/v1/responses", "{\"input\":\"secret\"}", CallSpan.NONE);
        answer(create, TestRecords.stored("r1", "queued"));
        create.finish(200);
        Call fetch = harness.post("/v1/responses/r1/cancel", "", CallSpan.NONE);
        answer(fetch, "{\"id\":\"r1\",\"status\":\"cancelled\",\"output\":\"secret\"}");
        fetch.finish(200);

        assertThat(harness.results)
                .hasSize(2)
                .allSatisfy(record ->
                        assertThat(EntryJson.of(record, false)).contains("***").doesNotContain("secret\\\""));
    }

    @Test
    void aBodyFilterThatFailsCostsTheBodiesAndNotTheBill() {
        AnalyticsBodyFilter broken = body -> {
            throw new IllegalStateException();
        };
        CallHarness harness = new CallHarness(KnownProtocols.ALL, List.of(broken), SpanFactory.NONE, 0);
        Call call = harness.post(CallHarness.CHAT, "{}", CallSpan.NONE);
        answer(call, "{\"usage\":{\"prompt_tokens\":4}}");

        CallRecord record = harness.finish(call, 200);

        assertThat(record.bodies().resolve()).isEqualTo(Bodies.Omitted.FILTER_FAILED);
        assertThat(record.charges().usage().get(INPUT)).isEqualTo(4);
    }

    @Test
    void theSpanIsPublishedWithThePriceKnown() {
        List<CallRecord> published = new ArrayList<>();
        CallHarness harness = new CallHarness(SpanFactory.NONE, 0, "pricing.wren.prompt=2");
        Call call = harness.post(CallHarness.CHAT, "{\"model\":\"wren\"}", new CallSpan() {
            @Override
            public void publish(CallRecord record) {
                published.add(record);
            }
        });
        answer(call, "{\"usage\":{\"prompt_tokens\":4}}");
        call.finish(200);

        assertThat(published)
                .singleElement()
                .satisfies(record -> assertThat(record.charges().ownPrice()).hasToString("8"));
    }
}
