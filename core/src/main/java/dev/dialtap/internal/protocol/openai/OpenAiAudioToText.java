package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.billing.usage.Quantity.AUDIO_SECOND;
import static dev.dialtap.internal.protocol.content.FilePlace.AUDIO;
import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ANSWER_TOKENS;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.OpaqueFramer;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.SseFramer;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import org.jspecify.annotations.Nullable;

/** OpenAI's transcriptions and translations of audio, which are billed by tokens or by duration. */
public final class OpenAiAudioToText implements AnswerReader {
    private static final FilePlaces FILES = FilePlaces.describedBy("format")
            .with(DATA_URL, "known_speaker_references[]")
            .with(AUDIO, "input_audio.data");

    private static final JsonSelector BODY =
            ErrorReader.BODY.with(FACT, "model", "duration").with(OpenAiUsage.SELECTOR, "usage");
    private static final JsonSelector EVENT =
            ErrorReader.EVENT.with(FRAGMENT, "delta").with(CONTENT, "text").with(OpenAiUsage.SELECTOR, "usage");

    public static final LlmProtocol TRANSCRIPTIONS = protocol("transcription");
    public static final LlmProtocol TRANSLATIONS = protocol("translation");

    private static LlmProtocol protocol(String operation) {
        return LlmProtocol.named("openai_" + operation + "s", "openai", operation)
                .content(
                        FILES,
                        SensitiveMembers.NONE.with(ANSWER_TOKENS, "{words,segments}", "**.logprobs"),
                        MessageFormat.NONE.withInput("prompt").withOutput("text"))
                .at(OpenAiPaths.rare("/audio/" + operation + "s"))
                .requests(RequestFormat.of("model", "stream", "temperature").orForm())
                .answers(BODY, EVENT, OpenAiAudioToText::new);
    }

    @Override
    public Framer.@Nullable Framing framing(byte firstByte) {
        // Any other answer is the transcript itself, as text or subtitles.
        return switch (firstByte) {
            case '{' -> null;
            case 'd', 'e', ':' -> SseFramer::new;
            default -> OpaqueFramer.FRAMING;
        };
    }

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        Json usage = body.get("usage");
        OpenAiUsage.read(usage, metadata);
        Long seconds = OpenAiUsage.seconds(usage.get("seconds").or(body.get("duration")));
        if (seconds != null && metadata.usage() == null) {
            metadata.usage(Counts.NONE.with(AUDIO_SECOND, seconds));
        }
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        readBody(event, metadata);
        metadata.output(event.get("delta"));
        if (isLast(event)) {
            metadata.terminated();
        }
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        if (isLast(event)) {
            assembly.setAllBut(assembly.root(), event, "type");
        } else {
            assembly.append(assembly.root(), "text", event.get("delta"));
        }
    }

    private static boolean isLast(Json event) {
        return event.get("type").textOrEmpty().endsWith(".done");
    }
}
