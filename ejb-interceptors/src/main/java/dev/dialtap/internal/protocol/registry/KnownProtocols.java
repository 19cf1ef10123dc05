package dev.dialtap.internal.protocol.registry;

import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.anthropic.AnthropicMessagesProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiChatProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiEmbeddingsProtocol;
import dev.dialtap.internal.protocol.openai.OpenAiResponsesProtocol;
import java.util.List;

/** The LLM APIs that the module reads. */
public final class KnownProtocols {
    public static final Protocols ALL = new Protocols(List.of(
            new OpenAiChatProtocol(),
            new OpenAiEmbeddingsProtocol(),
            new AnthropicMessagesProtocol(),
            new OpenAiResponsesProtocol()));

    private KnownProtocols() {}
}
