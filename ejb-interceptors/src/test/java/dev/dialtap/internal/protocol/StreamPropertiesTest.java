package dev.dialtap.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.LlmApi;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StreamPropertiesTest {
    private static final int ROUNDS = 600;

    private final Random random = new Random(20);
    private final RandomStreams streams = new RandomStreams(random);

    @ParameterizedTest
    @EnumSource
    void noSplitChangesTheResult(LlmApi api) {
        for (int round = 0; round < ROUNDS; round++) {
            byte[] body = soundOrDamaged(api);
            int cap = cap();
            int largestPiece = streams.pick(List.of(1, 9, 300, 20_000));

            ResponseMetadata whole = Wire.read(new ResponseReader(api, cap), body, () -> body.length);
            ResponseMetadata split =
                    Wire.read(new ResponseReader(api, cap), body, () -> 1 + random.nextInt(largestPiece));

            assertThat(split).as("round %d", round).hasToString(whole.toString());
        }
    }

    @ParameterizedTest
    @EnumSource
    void theShortcutEqualsThePlainPath(LlmApi api) {
        for (int round = 0; round < ROUNDS; round++) {
            byte[] body = soundOrDamaged(api);
            int cap = cap();
            StreamBody quick = new StreamBody(LlmProtocol.of(api), new MetadataBuilder(), cap, true);
            StreamBody plain = new StreamBody(LlmProtocol.of(api), new MetadataBuilder(), cap, false);

            quick.write(body, 0, body.length);
            plain.write(body, 0, body.length);

            assertThat(quick.finish())
                    .as("round %d", round)
                    .hasToString(plain.finish().toString());
            assertThat(plain.shortcuts()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            OPENAI_CHAT_COMPLETIONS | {'choices':[{'delta':{'content':'w%d'}}],'obfuscation':'%s'}
            OPENAI_RESPONSES        | {'type':'response.output_text.delta','delta':'w%1$d','obfuscation':'%2$s','sequence_number':%1$d}
            ANTHROPIC_MESSAGES      | {'type':'content_block_delta','delta':{'text':'w%d'}%s}
            """)
    void theShortcutIsTakenWhateverThePadding(LlmApi api, String event) {
        StreamBody body = new StreamBody(LlmProtocol.of(api), new MetadataBuilder(), Wire.CAP, true);

        for (int n = 0; n < 100; n++) {
            Wire.write(body, Wire.sse(event.formatted(n, " ".repeat(n % 7))));
        }

        assertThat(body.shortcuts()).isEqualTo(98);
    }

    @ParameterizedTest
    @EnumSource
    void neitherTheCapNorStoppingTheAssemblyChangesAFact(LlmApi api) {
        for (int round = 0; round < ROUNDS; round++) {
            byte[] body = soundOrDamaged(api);
            int stopAt = random.nextInt(body.length);
            ResponseReader full = new ResponseReader(api, Wire.CAP);
            ResponseReader stopped = new ResponseReader(api, cap());

            full.write(body, 0, body.length);
            stopped.write(body, 0, stopAt);
            stopped.stopAssembling();
            stopped.write(body, stopAt, body.length - stopAt);

            assertThat(stopped.finish()).as("round %d", round).isEqualTo(Wire.facts(full.finish()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAnswerThatIsNotCutIsAJsonObjectHoweverDamagedItsStream(LlmApi api) {
        int answers = 0;
        for (int round = 0; round < ROUNDS; round++) {
            ResponseMetadata summary = Wire.read(new ResponseReader(api, Wire.CAP), soundOrDamaged(api), () -> 4096);

            if (summary.assembled() != null) {
                assertThat(Wire.assembled(summary).isObject())
                        .as("round %d", round)
                        .isTrue();
                answers++;
            }
        }
        assertThat(answers).isGreaterThan(ROUNDS / 2);
    }

    private byte[] soundOrDamaged(LlmApi api) {
        return random.nextBoolean() ? streams.stream(api) : streams.damage(streams.stream(api));
    }

    private int cap() {
        return streams.pick(List.of(0, 200, Wire.CAP, Wire.CAP));
    }
}
