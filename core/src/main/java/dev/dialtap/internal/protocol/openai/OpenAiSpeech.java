package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT_CHARACTER;
import static dev.dialtap.internal.protocol.content.FilePlace.AUDIO;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.OpaqueFramer;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** OpenAI's text to speech. The answer is either raw audio, which has no usage, or a stream whose last event has it. */
public final class OpenAiSpeech implements AnswerReader {
    private static final FilePlaces FILES = FilePlaces.NONE.with(AUDIO.streamed(), "audio");

    private static final RequestFormat REQUEST = RequestFormat.of("model")
            .alsoReading(facts("stream_format").with(CONTENT, "input"), OpenAiSpeech::readRequest);
    private static final JsonSelector BODY = ErrorReader.BODY.with(OpenAiUsage.SELECTOR, "usage");
    private static final JsonSelector EVENT =
            ErrorReader.EVENT.with(PRESENCE, "audio").with(OpenAiUsage.SELECTOR, "usage");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_speech", "openai", "speech")
            .content(
                    FILES,
                    SensitiveMembers.NONE,
                    MessageFormat.NONE.withInstructions("instructions").withInput("input"))
            .at(OpenAiPaths.rare("/audio/speech"))
            .requests(REQUEST)
            .answers(BODY, EVENT, OpenAiSpeech::new);

    // Raw audio can begin with any byte, so the first byte alone cannot tell it from an error page. The content type
    // decides.
    private boolean isText;
    private boolean isAudio;

    @Override
    public void readHeaders(Function<String, @Nullable String> header, MetadataBuilder metadata) {
        String type = requireNonNullElse(header.apply("Content-Type"), "");
        isAudio = type.startsWith("audio/") || type.startsWith("application/octet-stream");
        isText = type.startsWith("text/");
    }

    @Override
    public Framer.@Nullable Framing framing(byte firstByte) {
        isAudio |= !isText && "{de:".indexOf(firstByte) < 0;
        return isAudio ? OpaqueFramer.FRAMING : AnswerReader.super.framing(firstByte);
    }

    @Override
    public BodyText render(BodyText answer) {
        return isAudio ? BodyText.EMPTY : answer;
    }

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        OpenAiUsage.read(body.get("usage"), metadata);
        metadata.output(body.get("audio"));
        if (body.get("type").is("speech.audio.done")) {
            metadata.terminated();
        }
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        assembly.set(assembly.root(), "usage", event.get("usage"));
    }

    private static void readRequest(Json request, ParametersBuilder parameters) {
        parameters.outputType("speech");
        String format = request.get("stream_format").text();
        if (format != null) {
            parameters.stream(format.equals("sse"));
        }
        String input = request.get("input").text();
        if (input != null) {
            parameters.usage(Counts.NONE.with(INPUT_CHARACTER, (long) input.codePointCount(0, input.length())));
        }
    }
}
