package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;

/**
 * OpenAI's legacy Completions, which Ollama, vLLM and others still serve. It differs from chat only in where the text
 * is.
 */
public final class OpenAiCompletions implements AnswerReader {
    private static final LlmProtocol CHAT = OpenAiChat.PROTOCOL;
    private static final JsonSelector CHUNK = CHAT.eventSelector().with(FRAGMENT, "choices[].text");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_completions", "openai", "text_completion")
            .content(
                    FilePlaces.NONE,
                    ChatContent.SENSITIVE,
                    MessageFormat.NONE.withInput("prompt").withOutput("choices[].text"))
            .at(OpenAiPaths.common("/completions"))
            .requests(CHAT.requests())
            .answers(CHAT.bodySelector(), CHUNK, OpenAiCompletions::new);

    private final AnswerReader chat = CHAT.newReader();

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        chat.readBody(body, metadata);
        if (body.get("object").is("text_completion")) {
            metadata.recognized();
        }
        body.get("choices").elements().forEach(choice -> metadata.output(choice.get("text")));
    }

    @Override
    public void merge(Json chunk, AssembledAnswer assembly) {
        assembly.setAllBut(assembly.root(), chunk, "choices");
        int position = 0;
        for (Json part : chunk.get("choices").elements()) {
            JsonObject choice = assembly.element(
                    assembly.array(assembly.root(), "choices"),
                    part.get("index").indexOr(position++));
            part.members().forEach((name, value) -> {
                if (name.equals("text") || name.equals("logprobs")) {
                    ChatDeltas.mergeMember(choice, name, value, assembly);
                } else {
                    assembly.set(choice, name, value);
                }
            });
        }
    }

    @Override
    public void complete(JsonObject answer) {
        answer.put("object", JsonString.of("text_completion"));
    }
}
