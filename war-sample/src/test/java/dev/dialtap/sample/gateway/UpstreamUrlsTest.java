package dev.dialtap.sample.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpstreamUrlsTest {
    private final UpstreamUrls urls = new UpstreamUrls(URI.create("http://user:secret@host.example/v1/?key=secret"));

    @Test
    void theEndpointsParametersReplaceTheCallers() {
        assertThat(urls.of("/responses", List.of("key=mine", "beta=true")))
                .hasToString("http://user:secret@host.example/v1/responses?key=secret&beta=true");
    }

    @ParameterizedTest
    @CsvSource({
        "/responses, /v1/responses/r1?key=secret&a=b, /openai/v1/responses/r1?a=b",
        "/responses, responses/r1, /openai/v1/responses/r1",
        "/responses/r1, https://host.example/v1/responses/r1?key=secret, https://host.example/v1/responses/r1",
        "/responses, /login, http://host.example/login",
        "/responses, https://other.example/v1/responses/r1, https://other.example/v1/responses/r1",
        "/responses, not a url, ",
        "/responses, mailto:a@host.example, "
    })
    void aLocationIsUsableByTheClientAndHoldsNoCredential(String path, String location, String expected) {
        assertThat(urls.forClient(urls.of(path, List.of()), location).orElse(null))
                .isEqualTo(expected);
    }
}
