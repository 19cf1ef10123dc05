package dev.dialtap.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            OPENAI_CHAT_COMPLETIONS | {'max_tokens':1,'max_completion_tokens':2}
            OPENAI_CHAT_COMPLETIONS | {'max_tokens':2,'max_completion_tokens':null}
            BEDROCK_INVOKE          | {'max_tokens':1,'textGenerationConfig':{'maxTokenCount':2}}
            OLLAMA_CHAT             | {'max_tokens':1,'options':{'num_predict':2}}
            """)
    void theFirstPathWithAValueGivesTheParameter(LlmApi api, String request) {
        assertThat(read(api, request).output().maxTokens()).isEqualTo(2);
    }

    @Test
    void anEndUserOfOnlyWhiteSpaceGivesWayToTheNext() {
        assertThat(read(LlmApi.OPENAI_RESPONSES, "{'safety_identifier':' ','user':'ann'}")
                        .endUser())
                .isEqualTo("ann");
    }

    @Test
    void aPathWithAnUnusualNameMustStateItsParameter() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RequestFormat.of("options.num_predict"))
                .withMessageContaining("num_predict");
    }

    private static RequestParameters read(LlmApi api, String request) {
        RequestReader reader = new RequestReader(KnownProtocols.ALL.of(api));
        Wire.write(reader, Wire.json(request));
        return reader.finish();
    }
}
