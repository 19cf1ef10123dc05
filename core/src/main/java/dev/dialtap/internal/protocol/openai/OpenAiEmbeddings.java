package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.content.FilePlace.ATTACHMENT;
import static dev.dialtap.internal.protocol.content.FilePlace.BASE64;
import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ENCODED;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;

/** OpenAI Embeddings. The API has no streams, but the metadata is read if a server sends one anyway. */
public final class OpenAiEmbeddings implements AnswerReader {
    /** OpenAI takes only text here. Jina, Voyage, vLLM and DIAL take files too. */
    private static final FilePlaces FILES = ChatContent.FILES
            .with(BASE64, "input[].image")
            .with(DATA_URL, "inputs[].content[].{image,video}_base64")
            .with(ATTACHMENT, "custom_input[].data");

    private static final JsonSelector BODY =
            ErrorReader.BODY.with(FACT, "id", "model").with(OpenAiUsage.SELECTOR, "usage");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_embeddings", "openai", "embeddings")
            .content(FILES, SensitiveMembers.NONE.with(ENCODED, "data[].embedding"), MessageFormat.NONE)
            .at("/embeddings")
            // Voyage
            .at("/v1/{multimodal,contextualized}embeddings")
            .requests(RequestFormat.of("model", "stream", "encoding_format", "user"))
            .answers(BODY, OpenAiEmbeddings::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        OpenAiUsage.readInputOnly(body.get("usage"), metadata);
    }

    @Override
    public void complete(JsonObject answer) {
        answer.putIfMissing("object", JsonString.of("list"));
    }
}
