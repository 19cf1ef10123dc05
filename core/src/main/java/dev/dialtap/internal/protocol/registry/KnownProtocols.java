package dev.dialtap.internal.protocol.registry;

import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.anthropic.AnthropicBatches;
import dev.dialtap.internal.protocol.anthropic.AnthropicMessages;
import dev.dialtap.internal.protocol.batch.BatchProtocol;
import dev.dialtap.internal.protocol.bedrock.BedrockConverse;
import dev.dialtap.internal.protocol.bedrock.BedrockInvoke;
import dev.dialtap.internal.protocol.cohere.CohereChat;
import dev.dialtap.internal.protocol.cohere.CohereEmbed;
import dev.dialtap.internal.protocol.cohere.Rerank;
import dev.dialtap.internal.protocol.google.Gemini;
import dev.dialtap.internal.protocol.google.GeminiBatches;
import dev.dialtap.internal.protocol.google.GeminiCaches;
import dev.dialtap.internal.protocol.google.GeminiEmbeddings;
import dev.dialtap.internal.protocol.google.GeminiInteractions;
import dev.dialtap.internal.protocol.mistral.MistralOcr;
import dev.dialtap.internal.protocol.ollama.Ollama;
import dev.dialtap.internal.protocol.ollama.OllamaEmbeddings;
import dev.dialtap.internal.protocol.openai.OpenAiAudioToText;
import dev.dialtap.internal.protocol.openai.OpenAiBatches;
import dev.dialtap.internal.protocol.openai.OpenAiChat;
import dev.dialtap.internal.protocol.openai.OpenAiCompletions;
import dev.dialtap.internal.protocol.openai.OpenAiDecisions;
import dev.dialtap.internal.protocol.openai.OpenAiEmbeddings;
import dev.dialtap.internal.protocol.openai.OpenAiImages;
import dev.dialtap.internal.protocol.openai.OpenAiModerations;
import dev.dialtap.internal.protocol.openai.OpenAiResponses;
import dev.dialtap.internal.protocol.openai.OpenAiSpeech;
import java.util.List;

/** The LLM APIs that the module reads. If one API's path is a suffix of another's, the longer must come first. */
public final class KnownProtocols {
    public static final Protocols ALL = new Protocols(List.of(
            new BatchProtocol(AnthropicBatches.API),
            new BatchProtocol(GeminiBatches.API),
            new BatchProtocol(OpenAiBatches.API),
            OpenAiChat.PROTOCOL,
            OllamaEmbeddings.PROTOCOL,
            OpenAiEmbeddings.PROTOCOL,
            AnthropicMessages.PROTOCOL,
            OpenAiResponses.PROTOCOL,
            Gemini.PROTOCOL,
            GeminiEmbeddings.PROTOCOL,
            GeminiInteractions.PROTOCOL,
            Ollama.CHAT,
            Ollama.GENERATE,
            BedrockConverse.PROTOCOL,
            BedrockInvoke.PROTOCOL,
            CohereChat.PROTOCOL,
            CohereEmbed.PROTOCOL,
            Rerank.PROTOCOL,
            OpenAiCompletions.PROTOCOL,
            OpenAiImages.PROTOCOL,
            OpenAiAudioToText.TRANSCRIPTIONS,
            OpenAiAudioToText.TRANSLATIONS,
            OpenAiSpeech.PROTOCOL,
            OpenAiModerations.PROTOCOL,
            OpenAiDecisions.PROTOCOL,
            GeminiCaches.PROTOCOL,
            MistralOcr.PROTOCOL));

    private KnownProtocols() {}
}
