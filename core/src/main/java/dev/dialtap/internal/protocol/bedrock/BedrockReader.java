package dev.dialtap.internal.protocol.bedrock;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.body.BodyText;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What Bedrock's APIs share: the model in the path, the framing, and an id and an error type in headers. */
abstract class BedrockReader implements AnswerReader {
    private static final String MODEL = "/model/";

    /**
     * The route of {@code /model/<id>/<action>}. The id may be an ARN, which contains a slash once the path is decoded.
     */
    static @Nullable Route route(LlmProtocol api, String method, String path, String action) {
        int end = path.length() - action.length();
        int marker = path.endsWith(action) ? path.lastIndexOf(MODEL, end - MODEL.length() - 1) : -1;
        if (marker < 0) {
            return null;
        }
        String model = path.substring(marker + MODEL.length(), end);
        return model.startsWith("arn:") || !model.contains("/")
                ? Route.of(api, method).withModel(model)
                : null;
    }

    @Override
    public void readHeaders(Function<String, @Nullable String> header, MetadataBuilder metadata) {
        String id = header.apply("x-amzn-RequestId");
        metadata.identify(id == null || id.isBlank() ? null : id, null);
        String error = header.apply("x-amzn-ErrorType");
        if (error != null && !error.isBlank()) {
            int colon = error.indexOf(':');
            metadata.failAs(colon < 0 ? error : error.substring(0, colon));
            metadata.recognized();
        }
    }

    @Override
    public final Framer.@Nullable Framing framing(byte firstByte) {
        return AmazonEventFramer.beginsWith(firstByte) ? AmazonEventFramer::new : AnswerReader.super.framing(firstByte);
    }

    @Override
    public final BodyText render(BodyText answer) {
        return AmazonEventFramer.render(answer);
    }
}
