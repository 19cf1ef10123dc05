package dev.dialtap.internal.privacy.capture;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Captures from settings as an operator writes them, and their inputs. */
final class TestPolicies {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build());

    private TestPolicies() {}

    static CapturePolicy with(String... settings) {
        return new CapturePolicy(
                TestSettings.properties(settings).read().capture(),
                new FaultReporter(new Metrics(), InstantSource.system()));
    }

    static Map<String, Object> object(String json) {
        try {
            return JSON.readValue(json, new TypeReference<LinkedHashMap<String, Object>>() {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lines of the form {@code Name:value}. */
    static RequestHeaders request(String... lines) {
        List<String[]> headers =
                Stream.of(lines).map(line -> line.split(":", 2)).toList();
        return new RequestHeaders() {
            @Override
            public Iterable<String> names() {
                return headers.stream().map(header -> header[0]).toList();
            }

            @Override
            public List<String> values(String name) {
                return headers.stream()
                        .filter(header -> header[0].equalsIgnoreCase(name))
                        .map(header -> header[1])
                        .toList();
            }

            @Override
            public String first(String name) {
                return values(name).stream().findFirst().orElse(null);
            }
        };
    }
}
