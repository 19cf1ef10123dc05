package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.billing.usage.Quantity.CACHE_READ;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE;
import static dev.dialtap.internal.billing.usage.Quantity.CACHE_WRITE_1H;
import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.billing.usage.UsageFault;
import dev.dialtap.internal.protocol.AmazonFrames;
import dev.dialtap.internal.protocol.Parsed;
import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.ResponseReader;
import dev.dialtap.internal.protocol.Wire;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BedrockProtocolTest {
    private static final String TEXT = "{'contentBlockDelta':{'contentBlockIndex':0,'delta':{'text':'Hi'}}}";
    private static final String STOP = "{'messageStop':{'stopReason':'tool_use'}}";
    private static final String USAGE = "{'metadata':{'usage':{'inputTokens':7,'outputTokens':3}}}";

    @Test
    void eventsAddUpToTheAnswerThatIsNotStreamed() {
        Parsed read = converse(AmazonFrames.events(
                "{'messageStart':{'role':'assistant'}}",
                TEXT,
                TEXT,
                "{'contentBlockStart':{'contentBlockIndex':1,'start':{'toolUse':{'name':'f'}}}}",
                "{'contentBlockDelta':{'contentBlockIndex':1,'delta':{'toolUse':{'input':'[1,'}}}}",
                "{'contentBlockDelta':{'contentBlockIndex':1,'delta':{'toolUse':{'input':'2]'}}}}",
                STOP,
                USAGE));

        assertThat(read.ending()).isEqualTo(Ending.COMPLETED);
        assertThat(read.usage()).isEqualTo(Counts.ofSides(7L, 3L));
        assertThat(Wire.assembled(read)).isEqualTo(Wire.tree("""
                {'output':{'message':{'role':'assistant','content':[{'text':'HiHi'},{'toolUse':{'name':'f','input':[1,2]}}]}},
                 'stopReason':'tool_use','usage':{'inputTokens':7,'outputTokens':3}}"""));
    }

    @Test
    void theInputGainsTheCacheThatBedrockLeavesOut() {
        Parsed read = Wire.read(LlmApi.BEDROCK_CONVERSE, Wire.json("""
                {'usage':{'inputTokens':2,'outputTokens':1,'cacheReadInputTokens':30,'cacheReadInputTokenCount':30,
                 'cacheWriteInputTokens':400,'cacheDetails':[{'ttl':'1h','inputTokens':100},{'ttl':'5m','inputTokens':300}]}}"""));

        assertThat(read.usage().known())
                .containsAllEntriesOf(
                        Map.of(INPUT, 432L, OUTPUT, 1L, CACHE_READ, 30L, CACHE_WRITE, 400L, CACHE_WRITE_1H, 100L));
    }

    @ParameterizedTest
    @CsvSource({"exception, :exception-type", "error, :error-code"})
    void anErrorInsideAStreamFailsIt(String messageType, String typeHeader) {
        byte[] error = AmazonFrames.frame(
                AmazonFrames.headers(":message-type", messageType, typeHeader, "throttlingException"),
                "{\"message\":\"Slow down\"}".getBytes(UTF_8));

        Parsed read = converse(AmazonFrames.join(AmazonFrames.events(TEXT), error));

        assertThat(read.ending()).isEqualTo(Ending.FAILED);
        assertThat(read.errorType()).isEqualTo("throttlingException");
        assertThat(Wire.assembled(read).at("/error/message").asText()).isEqualTo("Slow down");
    }

    @Test
    void aFrameWithAnyByteChangedIsRejected() {
        int start = AmazonFrames.events(STOP).length;
        byte[] sound = AmazonFrames.events(STOP, USAGE);
        for (int at = start; at < sound.length; at++) {
            byte[] damaged = sound.clone();
            damaged[at] ^= 1;

            assertThat(converse(damaged).usage()).as("byte %d", at).isNull();
        }
    }

    @Test
    void theLogShowsALineForEachEventAndDecodesChunks() {
        byte[] stream = AmazonFrames.join(AmazonFrames.events(TEXT), AmazonFrames.chunks("{'generation':'ß'}"));

        assertThat(AmazonEventFramer.render(new BodyText(stream, stream.length, false)))
                .hasToString(Wire.json(TEXT + "\n{'generation':'ß'}\n"));
        assertThat(AmazonEventFramer.render(new BodyText(stream, stream.length - 1, false))
                        .isCut())
                .isTrue();
    }

    @Test
    void headersGiveTheCountsOfAModelWhoseFormatIsUnknown() {
        Parsed read = invoke(Map.of(
                "X-Amzn-Bedrock-Input-Token-Count", " 5 ",
                "X-Amzn-Bedrock-Output-Token-Count", "2",
                "X-Amzn-Bedrock-Cache-Read-Input-Token-Count", "10",
                "x-amzn-RequestId", "r1"));

        assertThat(read.usage()).isEqualTo(Counts.ofSides(15L, 2L).with(CACHE_READ, 10L));
        assertThat(read.id()).isEqualTo("r1");
    }

    @Test
    void aHeaderThatIsNoCountIsAFault() {
        Parsed read =
                invoke(Map.of("X-Amzn-Bedrock-Input-Token-Count", "5, 5", "X-Amzn-Bedrock-Output-Token-Count", "2"));

        assertThat(read.usage()).isEqualTo(Counts.ofSides(null, 2L));
        assertThat(read.metadata().usageFaults()).containsExactly(UsageFault.NOT_A_NUMBER);
    }

    @Test
    void theErrorsTypeIsAHeaderUpToItsColon() {
        assertThat(invoke(Map.of("x-amzn-ErrorType", "ValidationException:http://internal/")))
                .returns(Ending.FAILED, Parsed::ending)
                .returns("ValidationException", Parsed::errorType);
    }

    @Test
    void anInvocationsStreamEndsWithBedrocksOwnCounts() {
        byte[] stream = AmazonFrames.chunks(
                "{'generation':'a'}",
                "{'generation':'b','stop_reason':'stop','amazon-bedrock-invocationMetrics':{'inputTokenCount':9,'outputTokenCount':2}}");

        Parsed read = Wire.read(new ResponseReader(BedrockInvoke.PROTOCOL, Wire.CAP), stream, () -> 5);

        assertThat(read.usage()).isEqualTo(Counts.ofSides(9L, 2L));
        assertThat(Wire.assembled(read).get("generation").asText()).isEqualTo("ab");
    }

    @ParameterizedTest
    @CsvSource({
        "/model/us.amazon.nova-micro-v1:0/converse, us.amazon.nova-micro-v1:0",
        "/model/x/model/amazon.titan/invoke, amazon.titan",
        "/model/arn:aws:bedrock:us-east-1:1:inference-profile/us.m/converse-stream, arn:aws:bedrock:us-east-1:1:inference-profile/us.m",
        "/model/arn:aws:bedrock:us-east-1::foundation-model/a.m/invoke, arn:aws:bedrock:us-east-1::foundation-model/a.m"
    })
    void thePathNamesTheModel(String path, String model) {
        assertThat(KnownProtocols.ALL.route("POST", path).model()).isEqualTo(model);
    }

    private static Parsed converse(byte[] stream) {
        return Wire.read(new ResponseReader(BedrockConverse.PROTOCOL, Wire.CAP), stream, () -> 7);
    }

    private static Parsed invoke(Map<String, String> headers) {
        ResponseReader reader = new ResponseReader(BedrockInvoke.PROTOCOL, Wire.CAP);
        reader.headers(headers::get);
        Wire.write(reader, "{\"novel\":1}");
        return Parsed.of(reader);
    }
}
