package dev.dialtap.sample.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.sample.Fixtures;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestJsonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {} | {"model":"m"}
            { "model" : null } | { "model" : "m" }
            {"m\\u006fdel":"é\\"","n":1.50} | {"m\\u006fdel":"m","n":1.50}
            {"a":{"model":"x","stream":1},"stream":false} | {"model":"m","a":{"model":"x","stream":1},"stream":false}
            {"stream":true} | {"model":"m","stream_options":{"include_usage":true},"stream":true}
            {"stream_options":null,"stream":true,"model":"x"} | {"stream_options":{"include_usage":true},"stream":true,"model":"m"}
            {"model":"m","stream":true,"stream_options":{ }} | {"model":"m","stream":true,"stream_options":{"include_usage":true }}
            {"model":"m","stream":true,"stream_options":{"a":[1]}} | {"model":"m","stream":true,"stream_options":{"include_usage":true,"a":[1]}}
            {"model":"m","stream":true,"stream_options":{"include_usage":false }} | {"model":"m","stream":true,"stream_options":{"include_usage":true }}
            {"model":"m","include_usage":true,"stream":true} | {"stream_options":{"include_usage":true},"model":"m","include_usage":true,"stream":true}
            """)
    void setsTheModelAndAsksForUsageAndKeepsEveryOtherByte(String request, String sent) throws IOException {
        assertThat(edited("\uFEFF" + request)).isEqualTo("\uFEFF" + sent);
        // The padding moves each byte across the edge of a page, and of Jackson's buffer.
        for (int edge : List.of(8_000, RequestBody.PAGE)) {
            for (int shift = 0; shift <= request.length(); shift++) {
                String padding = " ".repeat(edge - shift);
                assertThat(edited(padding + request)).isEqualTo(padding + sent);
            }
        }
    }

    @Test
    void leavesUsageAloneIfTheClientAskedForIt() {
        String request = "{\"stream\":true,\"stream_options\":{\"include_usage\":true}}";

        assertThat(RequestJson.read(Fixtures.body(request)).includeUsage()).isEmpty();
    }

    @Test
    void readsPastAHugePrompt() {
        String request = "{\"input\":\"" + "é".repeat(5_000_000) + "\",\"model\":\"m\"}";

        assertThat(RequestJson.read(Fixtures.body(request)).model()).contains("m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"stream":1} | 'stream' must be true or false
            {"stream":"true"} | 'stream' must be true or false
            {"background":1} | 'background' must be true or false
            {"stream":true,"stream":false} | 'stream' must be given once
            {"Stream":true} | 'stream' must be given once, in lower case
            {"model":"a","MODEL":"b"} | 'model' must be given once
            {"model":["a"]} | 'model' must be a string
            {"stream_options":[]} | 'stream_options' must be an object
            {"stream_options":{"include_usage":0}} | 'include_usage' must be true or false
            {"stream_options":{"include_usage":true,"include_usage":false}} | 'include_usage' must be given once
            {} {"stream":true} | more than one JSON value
            {/**/"stream":true} | not valid JSON in UTF-8, at line 1
            {"a":canary} | not valid JSON
            {"a": | not valid JSON
            [] | not a JSON object
            `` | not a JSON object
            """, quoteCharacter = '`')
    void refusesWhatAnUpstreamMightReadDifferently(String request, String cause) {
        assertRefused(Fixtures.body(request), cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32", "ISO-8859-1"})
    void refusesOtherCharsets(String charset) {
        assertRefused(Fixtures.body("{\"a\":\"é\",\"stream\":true}".getBytes(Charset.forName(charset))), "UTF-8");
    }

    @Test
    void namesTheLimitThatABodyIsPast() {
        assertRefused(Fixtures.body("{\"a\":" + "[".repeat(100_000)), "nesting depth");
        assertRefused(Fixtures.body("{\"model\":\"" + "m".repeat(100_000) + "\"}"), "4096");
    }

    private static void assertRefused(RequestBody body, String cause) {
        assertThatThrownBy(() -> RequestJson.read(body))
                .isInstanceOfSatisfying(
                        GatewayException.class,
                        error -> assertThat(error.status()).isEqualTo(400))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("canary");
    }

    private static String edited(String request) throws IOException {
        RequestBody body = Fixtures.body(request);
        RequestJson json = RequestJson.read(body);
        List<RequestBody.Edit> edits = Stream.concat(json.setModel("m").stream(), json.includeUsage().stream())
                .toList();
        byte[] sent = body.openEdited(edits).readAllBytes();
        assertThat(body.publisher(edits).contentLength()).isEqualTo(sent.length);
        return new String(sent, UTF_8);
    }
}
