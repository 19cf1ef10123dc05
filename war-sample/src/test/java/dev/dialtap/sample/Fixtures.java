package dev.dialtap.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.sample.http.BodyLimiter;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.settings.GatewaySettings;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Inputs that several tests need. */
public final class Fixtures {
    private Fixtures() {}

    /** Each line is {@code key=value}. */
    public static Config config(String... lines) {
        Map<String, String> properties = Stream.of(lines)
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return new SmallRyeConfigBuilder()
                .withSources(new PropertiesConfigSource(properties, "test", 100))
                .build();
    }

    public static GatewaySettings settings(String... lines) {
        return GatewaySettings.read(config(lines), warning -> {});
    }

    public static RequestBody body(String text) {
        return body(text.getBytes(UTF_8));
    }

    public static RequestBody body(byte[] bytes) {
        return new BodyLimiter(1 << 24, 1 << 24, Duration.ZERO, Duration.ofHours(1), InstantSource.system())
                .read(new ByteArrayInputStream(bytes), -1);
    }
}
