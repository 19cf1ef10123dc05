package dev.dialtap.internal.protocol.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.billing.usage.Quantity;
import dev.dialtap.internal.protocol.anthropic.AnthropicBatches;
import dev.dialtap.internal.protocol.bedrock.BedrockBatchResults;
import dev.dialtap.internal.protocol.google.GeminiBatches;
import dev.dialtap.internal.protocol.openai.OpenAiBatches;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultReaderTest {
    private static final ResultFormat OPENAI = OpenAiBatches.API.results();
    private static final BatchApi GEMINI = GeminiBatches.API;

    private final List<BatchResult> results = new ArrayList<>();

    @Test
    void resultsAreTheSameWhereverTheBytesAreSplit() {
        Random random = new Random(26);
        for (int round = 0; round < 200; round++) {
            boolean inline = round % 2 == 0;
            byte[] bytes =
                    (inline ? TestBatches.geminiEnded("batches/a", 3) : TestBatches.openAiLines(3)).getBytes(UTF_8);
            List<BatchResult> whole = new ArrayList<>();
            List<BatchResult> split = new ArrayList<>();
            reader(inline, whole).write(bytes, 0, bytes.length);
            ResultReader reader = reader(inline, split);
            for (int at = 0; at < bytes.length; ) {
                int length = Math.min(bytes.length - at, 1 + random.nextInt(40));
                reader.write(bytes, at, length);
                at += length;
            }

            assertThat(reader.isIntact()).isTrue();
            assertThat(split)
                    .isEqualTo(whole)
                    .hasSize(3)
                    .extracting(BatchResult::key)
                    .doesNotHaveDuplicates();
            assertThat(split).allSatisfy(result -> {
                assertThat(result.answer().usage().get(Quantity.INPUT)).isEqualTo(30);
                assertThat(result.answer().billing().serviceTier()).isEqualTo("batch");
            });
        }
    }

    @Test
    void changedBytesNeverThrowOrAddAResult() {
        Random random = new Random(26);
        for (int round = 0; round < 2_000; round++) {
            boolean inline = round % 2 == 0;
            byte[] bytes =
                    (inline ? TestBatches.geminiEnded("batches/a", 3) : TestBatches.openAiLines(3)).getBytes(UTF_8);
            for (int change = 0; change < 3; change++) {
                bytes[random.nextInt(bytes.length)] = (byte) "{}[]\"\\,:0\n\377".charAt(random.nextInt(11));
            }
            ResultReader reader = reader(inline, results);

            reader.write(bytes, 0, bytes.length);

            assertThat(reader.answers()).isLessThanOrEqualTo(3);
        }
    }

    @Test
    void aFileThatIsCutInsideALineIsNotIntact() {
        String lines = TestBatches.openAiLines(2).strip();
        int firstEnd = lines.indexOf('\n');
        for (int cut = 1; cut < lines.length(); cut++) {
            assertThat(read(OPENAI, lines.substring(0, cut)).isIntact())
                    .isEqualTo(cut == firstEnd || cut == firstEnd + 1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "openai_embeddings | {\"object\":\"list\",\"data\":[{\"embedding\":[0.1]}],\"model\":\"m\",\"usage\":{\"prompt_tokens\":7,\"total_tokens\":7}}",
                "openai_responses | {\"object\":\"response\",\"status\":\"completed\",\"model\":\"m\",\"output\":[],\"usage\":{\"input_tokens\":7,\"output_tokens\":1}}",
                "openai_completions | {\"object\":\"text_completion\",\"model\":\"m\",\"choices\":[],\"usage\":{\"prompt_tokens\":7,\"completion_tokens\":1}}",
                "openai_images | {\"created\":1,\"data\":[{\"b64_json\":\"AA==\"}],\"usage\":{\"input_tokens\":7,\"output_tokens\":1}}"
            })
    void anOpenAiResultIsReadInTheFormatOfItsEndpoint(String api, String body) {
        // Azure's lines have no id.
        read(OPENAI, "{\"custom_id\":\"a\",\"response\":{\"body\":" + body + ",\"status_code\":200},\"error\":null}");

        assertThat(results).singleElement().satisfies(result -> {
            assertThat(result.api()).isEqualTo(api);
            assertThat(result.answer().usage().get(Quantity.INPUT)).isEqualTo(7);
        });
    }

    @Test
    void failedRequestsAreLinesWithoutAnswers() {
        assertThat(List.of(
                        read(
                                OPENAI,
                                "{\"custom_id\":\"a\",\"response\":{\"status_code\":400,\"body\":{\"error\":{\"code\":\"x\"}}}}"),
                        read(OPENAI, "{\"custom_id\":\"a\",\"response\":null,\"error\":{\"code\":\"batch_expired\"}}"),
                        read(AnthropicBatches.API.results(), TestBatches.anthropicError()),
                        read(GEMINI.results(), "{\"key\":\"a\",\"error\":{\"code\":3}}"),
                        read(
                                BedrockBatchResults.FORMAT,
                                "{\"recordId\":\"a\",\"modelInput\":{},\"error\":{\"errorCode\":400}}")))
                .allMatch(reader -> reader.isIntact() && reader.lines() == 1);
        assertThat(results).isEmpty();
    }

    @Test
    void aBatchsInputFileHoldsNoResults() {
        ResultReader reader =
                read(OPENAI, "{\"custom_id\":\"a\",\"method\":\"POST\",\"url\":\"/v1/responses\",\"body\":{}}");

        assertThat(reader.lines()).isZero();
        assertThat(reader.isIntact()).isFalse();
    }

    @Test
    void resultsWithoutIdsAreToldApartByPosition() {
        read(
                GEMINI.results(),
                "{\"response\":{\"embedding\":{\"values\":[0.1]},\"usageMetadata\":{\"promptTokenCount\":7}}}\n"
                        .repeat(2));

        assertThat(results).extracting(BatchResult::api).containsExactly("gemini_embeddings", "gemini_embeddings");
        assertThat(results).extracting(BatchResult::key).doesNotHaveDuplicates();
    }

    private ResultReader read(ResultFormat format, String text) {
        ResultReader reader = new ResultReader(format, List.of(), results::add);
        byte[] bytes = text.getBytes(UTF_8);
        reader.write(bytes, 0, bytes.length);
        return reader;
    }

    private static ResultReader reader(boolean inline, List<BatchResult> into) {
        return inline
                ? new ResultReader(GEMINI.results(), GEMINI.inlineResults(), into::add)
                : new ResultReader(OPENAI, List.of(), into::add);
    }
}
