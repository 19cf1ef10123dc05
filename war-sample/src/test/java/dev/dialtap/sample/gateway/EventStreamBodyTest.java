package dev.dialtap.sample.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.sample.gateway.ResponseBody.Part;
import dev.dialtap.sample.http.Operation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventStreamBodyTest {
    private static final String DELTA = "data: {\"choices\":[{\"delta\":{\"content\":\"é\"}}],\"usage\":null}\n\n";
    private static final String USAGE = "data: {\"choices\":[],\ndata: \"usage\":{\"total_tokens\":9}}\n\n";
    private static final String DONE = "data: [DONE]\n\n";
    private static final String LARGE = "data: \"" + "x".repeat(2 * SseSplitter.MAX_EVENT_BYTES);

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void withholdsOnlyTheUsageChunkHoweverTheStreamIsSplit(String newline) {
        String stream = (": ping\n" + DELTA + USAGE + DONE).replace("\n", newline);
        for (int size = 1; size <= stream.length(); size++) {
            List<Part> parts = relay(stream, size, false);

            assertThat(text(parts)).isEqualTo(stream);
            assertThat(sent(parts).lines().filter(line -> !line.isEmpty()))
                    .containsExactly(": ping", DELTA.strip(), DONE.strip());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data: {\"choices\":[{\"finish_reason\":\"stop\"}],\"usage\":{}}\n\n",
                "data: {\"choices\":[],\"prompt_filter_results\":[]}\n\ndata: [DONE]",
                "data: {\"error\":{},\"usage\":{}}\n\n",
                "event: message_stop\ndata: {\"type\":\"message_stop\"}\n"
            })
    void passesOtherEndingsUnchanged(String stream) {
        assertThat(sent(relay(stream, 7, false))).isEqualTo(stream);
    }

    @ParameterizedTest(name = "connection breaks: {0}")
    @ValueSource(booleans = {false, true})
    void anErrorEventReplacesAnUnfinishedEvent(boolean breaks) {
        assertThat(sent(relay(DELTA + "data: {\"cho", 5, breaks)))
                .startsWith(DELTA + "data: {\"error\":{")
                .contains("upstream_broken")
                .endsWith("}\n\n");
    }

    @Test
    void aBreakAfterTheLastEventIsNoError() {
        assertThat(sent(relay(DELTA + DONE, 5, true))).isEqualTo(DELTA + DONE);
    }

    @Test
    void anOversizedEventIsPassedOnInParts() {
        List<Part> parts = relay(LARGE + "\"\n\n" + USAGE + DONE, 1000, false);

        assertThat(sent(parts)).isEqualTo(LARGE + "\"\n\n" + DONE);
        assertThat(parts).allMatch(part -> part.bytes().length <= SseSplitter.MAX_EVENT_BYTES + 1000);
        assertThat(sent(relay(LARGE, 1000, true))).startsWith(LARGE + "\n\ndata: {\"error\"");
    }

    private static List<Part> relay(String stream, int chunkSize, boolean breaks) {
        InputStream upstream = new ByteArrayInputStream(stream.getBytes(UTF_8));
        ResponseBody body = new EventStreamBody(
                timeout -> {
                    byte[] chunk = upstream.readNBytes(chunkSize);
                    if (chunk.length == 0 && breaks) {
                        throw new IOException();
                    }
                    return chunk.length == 0 ? null : chunk;
                },
                new EventStreamBody.Options(Operation.CHAT, true));
        List<Part> parts = new ArrayList<>();
        try {
            for (List<Part> next; (next = body.next(Duration.ZERO)) != null; ) {
                parts.addAll(next);
            }
        } catch (IOException e) {
            parts.addAll(body.errorParts(e));
        }
        return parts;
    }

    private static String sent(List<Part> parts) {
        return text(parts.stream().filter(part -> !part.withheld()).toList());
    }

    private static String text(List<Part> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEach(part -> all.writeBytes(part.bytes()));
        return all.toString(UTF_8);
    }
}
