package dev.dialtap.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /{v2,v1}/chat     | /gateway/v1/chat          | ''
            /{v2,v1}/chat     | /gatewayv1/chat           |
            /{v2,v1}/chat     | /v1/chat/history          |
            /batches/*        | /v1/batches/b1            | b1
            /batches/*        | /v1/batches/b1/cancel     |
            /batches/*/cancel | /v1/batches/b1/cancel     | b1
            /batches/*/cancel | /v1/batches//cancel       |
            /batches/*/cancel | /cancel                   |
            /models/*:predict | /models/llama3:8b:predict | llama3:8b
            /models/*:predict | /models/:predict          |
            """)
    void matchesAPathsEndingAndGivesTheNameAtItsStar(String notation, String path, String name) {
        assertThat(PathPattern.of(notation).match(path)).isEqualTo(name);
    }
}
