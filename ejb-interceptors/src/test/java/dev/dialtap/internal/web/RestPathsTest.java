package dev.dialtap.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestPathsTest {
    @ParameterizedTest
    @CsvSource({
        "http://my_host-1.example:9080/v1/chat, true",
        "https://[::1]/v1/chat,                 true",
        "http://host/v1/chat;jsessionid=1,      true",
        "http://host/v1/chat;jsessionid=1/more, false",
        "http://host/other/v1/chat,             false",
        "http://host/v1/chat?/v1/chat,          false",
        "http://host#/v1/chat,                  false",
        "http:///v1/chat,                       false",
        "http://høst/v1/chat,                   false",
        "other://host/v1/chat,                  false"
    })
    void onlyAnOriginMayComeBeforeTheUriAndNoSegmentAfterIt(String url, boolean agree) {
        assertThat(RestPaths.agree(url, "/v1/chat")).isEqualTo(agree);
    }
}
