package dev.dialtap.internal.protocol.ollama;

import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.openai.OpenAiEmbeddings;

/**
 * Ollama's {@code /api/embed} and its older {@code /api/embeddings}. The latter also matches OpenAI's path, so the
 * answer decides which API it is.
 */
public final class OllamaEmbeddings implements AnswerReader {
    private static final LlmProtocol OPENAI = OpenAiEmbeddings.PROTOCOL;
    private static final JsonSelector BODY =
            OPENAI.bodySelector().with(FACT, "prompt_eval_count").with(PRESENCE, "embedding", "embeddings");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("ollama_embeddings", null, "embeddings")
            .content(OPENAI.filePlaces(), SensitiveMembers.NONE, MessageFormat.NONE)
            .at(
                    "/api/embeddings",
                    route -> route.withProtocol(route.protocol().readBy(() -> new OllamaEmbeddings(true))))
            .maybeAt("/api/embed")
            .requests(OPENAI.requests())
            .answers(BODY, () -> new OllamaEmbeddings(false));

    private final boolean mayBeOpenAi;
    private boolean isOllama;

    private OllamaEmbeddings(boolean mayBeOpenAi) {
        this.mayBeOpenAi = mayBeOpenAi;
    }

    @Override
    public Route answered(Route asked) {
        return mayBeOpenAi && !isOllama ? asked.withProtocol(OPENAI) : asked;
    }

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        if (mayBeOpenAi) {
            OPENAI.newReader().readBody(body, metadata);
        }
        isOllama = metadata.usage() == null && !body.get("embedding").isBlank();
        if (!body.get("embeddings").isBlank() && !body.get("model").isBlank()) {
            metadata.recognized();
        }
        metadata.inputOnly(metadata.counts().read(body, "prompt_eval_count"));
    }
}
