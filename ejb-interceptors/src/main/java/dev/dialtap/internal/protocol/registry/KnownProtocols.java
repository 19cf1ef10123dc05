package dev.dialtap.internal.protocol.registry;

import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.anthropic.AnthropicMessagesProtocol;
import dev.dialtap.internal.protocol.google.GeminiEmbeddingsProtocol;
import dev.dialtap.internal.protocol.google.GeminiInteractionsProtocol;
import dev.dialtap.internal.protocol.google.GeminiProtocol;
import dev.dialtap.internal.protocol.ollama.OllamaEmbeddingsProtocol;
import dev.dialtap.internal.protocol.ollama.OllamaProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiChatProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiEmbeddingsProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiResponsesProtocol;
import java.util.List;

/** The LLM APIs that the module reads. */
public final class KnownProtocols {
    public static final Protocols ALL = new Protocols(List.of(
            new OpenAiChatProtocol(),
            // Before OpenAI's, whose path is the end of one of its own.
            new OllamaEmbeddingsProtocol(),
            new OpenAiEmbeddingsProtocol(),
            new AnthropicMessagesProtocol(),
            new OpenAiResponsesProtocol(),
            new GeminiProtocol(),
            new GeminiEmbeddingsProtocol(),
            new GeminiInteractionsProtocol(),
            OllamaProtocol.chat(),
            OllamaProtocol.generate()));

    private KnownProtocols() {}
}
