package dev.dialtap.api;

/** An LLM API whose requests and responses the module reads. Later releases may add constants. */
public enum LlmApi {
    OPENAI_CHAT_COMPLETIONS,
    OPENAI_RESPONSES,
    OPENAI_EMBEDDINGS,
    ANTHROPIC_MESSAGES,
    GEMINI_GENERATE_CONTENT,
    GEMINI_EMBEDDINGS,
    GEMINI_INTERACTIONS,
    OLLAMA_CHAT,
    OLLAMA_GENERATE,
    OLLAMA_EMBEDDINGS
}
