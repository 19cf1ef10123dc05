package dev.dialtap.internal.call.outbound;

import static dev.dialtap.internal.call.outbound.Outbound.CHAT;
import static dev.dialtap.internal.call.outbound.Outbound.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.LlmApi;
import dev.dialtap.api.OutboundCall;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.CallHarness;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.Spies;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.SpanFactory;
import dev.dialtap.internal.telemetry.metrics.MetricId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whichever method of a protocol fails, and whatever it throws, the application sees nothing of it. */
class FailingParserTest {
    private static final String QUESTION = "{\"model\":\"model\",\"stream\":true}";
    private static final String STREAM = IntStream.range(0, 200)
                    .mapToObj(event -> "data: {\"id\":\"a\",\"n" + event
                            + "\":1,\"choices\":[{\"delta\":{\"content\":\"x\"}}]}\n\n")
                    .collect(Collectors.joining())
            + "data: [DONE]\n\n";

    static Stream<Arguments> failures() {
        return Stream.of(new IllegalStateException(), new NoClassDefFoundError(), new StackOverflowError(), new Error())
                .flatMap(failure -> Stream.of(
                        Arguments.of("readRequest", 1, failure),
                        Arguments.of("readHeaders", 1, failure),
                        Arguments.of("readEvent", 1, failure),
                        // Later events are read in batches, when something asks about them.
                        Arguments.of("readEvent", 20, failure)));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void anOutboundStreamIsReadWholeAndHasItsEntry(String method, int atCall, Throwable failure) throws IOException {
        CallHarness harness = failingIn(method, atCall, failure);
        OutboundCall call = new DefaultOutboundCalls(harness.calls::outbound)
                .begin("POST", URI.create(CHAT), Map.of())
                .orElseThrow();

        call.requestBytes(bytes(QUESTION));
        call.responseStarted(200, Map.of());
        InputStream body = call.responseBody(new ByteArrayInputStream(STREAM.getBytes(UTF_8)));
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        for (byte[] piece = body.readNBytes(50); piece.length > 0; piece = body.readNBytes(50)) {
            read.write(piece);
        }

        assertThat(read.toString(UTF_8)).isEqualTo(STREAM);
        assertThat(harness.results).hasSize(1);
        assertThat(harness.metrics.get(MetricId.FAULTS).value()).isPositive();
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aServedCallAnswersTheApplicationAndHasItsEntry(String method, int atCall, Throwable failure) {
        CallHarness harness = failingIn(method, atCall, failure);
        Call call = harness.post(CallHarness.CHAT, QUESTION, CallSpan.NONE);

        call.responseStarted(200, name -> null);
        STREAM.lines().forEach(line -> {
            CallHarness.answer(call, line + "\n");
            assertThat(call.handle().responseId().orElse("a")).isEqualTo("a");
        });
        assertThat(call.handle().issueKey()).isPresent();
        call.finish(200);

        assertThat(harness.results).hasSize(1);
        assertThat(harness.metrics.get(MetricId.FAULTS).value()).isPositive();
    }

    private static CallHarness failingIn(String failing, int atCall, Throwable failure) {
        LlmProtocol chat = KnownProtocols.ALL.of(LlmApi.OPENAI_CHAT_COMPLETIONS);
        AtomicInteger calls = new AtomicInteger();
        Consumer<String> fuse = method -> {
            if (method.equals(failing) && calls.incrementAndGet() >= atCall) {
                if (failure instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) failure;
            }
        };
        LlmProtocol fragile = LlmProtocol.named(chat.name(), chat.vendor(), chat.operation())
                .content(chat.filePlaces(), chat.sensitiveMembers(), chat.messageFormat())
                .at("/chat/completions")
                .requests(chat.requests()
                        .alsoReading(JsonSelector.SKIPPED, (request, parameters) -> fuse.accept("readRequest")))
                .answers(chat.bodySelector(), chat.eventSelector(), Spies.watched(chat, fuse)::newReader);
        return new CallHarness(
                new Protocols(List.of(fragile)), List.of(), SpanFactory.NONE, 0, "analytics.outboundCalls=true");
    }
}
