package dev.dialtap.internal.protocol.ollama;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.Parsed;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.internal.protocol.Wire;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OllamaProtocolTest {
    private static final String END =
            "{'model':'wren','message':{'content':''},'done':true,'done_reason':'stop','prompt_eval_count':7,'eval_count':3}";

    @Test
    void linesAddUpToTheAnswerThatIsNotStreamed() {
        Parsed read = chat(
                "{'model':'wren','message':{'role':'assistant','content':'','thinking':'Hm'},'done':false}",
                "{'model':'wren','message':{'role':'assistant','content':'Hel'},'done':false}",
                "{'model':'wren','message':{'content':'lo','tool_calls':[{'function':{'name':'f','arguments':{'a':1}}}]},'done':false}",
                END);

        assertThat(read.stream()).isTrue();
        assertThat(read.ending()).isEqualTo(Ending.COMPLETED);
        assertThat(read.usage()).isEqualTo(Counts.of(7, 3));
        assertThat(read.finishReasons()).containsExactly("stop");
        assertThat(Wire.assembled(read).get("message"))
                .isEqualTo(
                        Wire.tree(
                                "{'role':'assistant','content':'Hello','thinking':'Hm','tool_calls':[{'function':{'name':'f','arguments':{'a':1}}}]}"));
    }

    @Test
    void generateJoinsItsResponse() {
        Parsed read = Wire.read(
                LlmApi.OLLAMA_GENERATE,
                Wire.json("{'response':'a','done':false}\r\n{'response':'b','done':true,'eval_count':2}"));

        assertThat(Wire.assembled(read).get("response").asText()).isEqualTo("ab");
        assertThat(read.usage()).as("a count of 0 is left out").isEqualTo(Counts.of(0, 2));
    }

    @Test
    void oneObjectThatIsDoneIsNoStreamEvenOverManyLines() {
        ResponseReader reader = new ResponseReader(Ollama.CHAT, Wire.CAP);
        Wire.write(reader, Wire.json(END.replace(",", ",\n  ")) + "\n");

        assertThat(reader.hasEvent()).isFalse();
        assertThat(Parsed.of(reader))
                .returns(false, Parsed::stream)
                .returns(null, Parsed::assembled)
                .returns(Ending.COMPLETED, Parsed::ending)
                .returns(Counts.of(7, 3), Parsed::usage);
    }

    @Test
    void aStreamThatEndsAfterItsFirstLineIsBrokenOff() {
        assertThat(chat("{'model':'wren','message':{'content':'a'},'done':false}"))
                .returns(true, Parsed::stream)
                .returns(Ending.BROKEN_OFF, Parsed::ending)
                .returns(null, Parsed::usage);
        assertThat(chat("{'model':'wren','message':{'cont").ending()).isEqualTo(Ending.BROKEN_OFF);
    }

    @Test
    void onlyTheDamagedLineIsSkipped() {
        assertThat(chat("{'done':false}", "{'message':{'content':'a", END).usage())
                .isEqualTo(Counts.of(7, 3));
    }

    @Test
    void anErrorIsAStringOnALineOfItsOwn() {
        Parsed read = chat("{'message':{'content':'a'},'done':false}", "{'error':'out of memory'}");

        assertThat(read.ending()).isEqualTo(Ending.FAILED);
        assertThat(read.errorType()).isNull();
        assertThat(Wire.assembled(read).get("error").asText()).isEqualTo("out of memory");
    }

    @Test
    void anUnusableCountIsUnknownAndNotZero() {
        assertThat(chat(END.replace(":7", ":-7")).usage()).isEqualTo(Counts.ofSides(null, 3L));
    }

    @Test
    void aRequestStreamsUnlessItSaysOtherwise() {
        assertThat(
                        Wire.request(
                                LlmApi.OLLAMA_CHAT,
                                "{'model':'wren','think':'low','format':{'type':'object'},'options':{'num_predict':9,'top_k':4,'seed':1}}"))
                .returns("wren", RequestParameters::model)
                .returns(true, RequestParameters::stream)
                .returns(9L, asked -> asked.output().maxTokens())
                .returns(4L, asked -> asked.sampling().topK())
                .returns("low", asked -> asked.output().reasoningLevel())
                .returns("json", asked -> asked.output().outputType());
        assertThat(Wire.request(LlmApi.OLLAMA_CHAT, "{'stream':false}").stream())
                .isFalse();
    }

    @Test
    void embedHasOnlyInput() {
        Parsed read = Wire.read(
                LlmApi.OLLAMA_EMBEDDINGS, Wire.json("{'model':'wren','embeddings':[[0.1,0.2]],'prompt_eval_count':8}"));

        assertThat(read.usage().known()).isEqualTo(Map.of(INPUT, 8L, TOTAL, 8L));
    }

    private static Parsed chat(String... lines) {
        return Wire.read(LlmApi.OLLAMA_CHAT, Wire.json(String.join("\n", lines)) + "\n");
    }
}
