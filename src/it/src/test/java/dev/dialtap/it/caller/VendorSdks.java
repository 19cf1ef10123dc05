package dev.dialtap.it.caller;

import static dev.dialtap.it.caller.Question.KEY;
import static dev.dialtap.it.caller.Question.PROMPT;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.models.messages.Message;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.models.messages.RawMessageStreamEvent;
import com.google.genai.Client;
import com.google.genai.ResponseStream;
import com.google.genai.types.ClientOptions;
import com.google.genai.types.GenerateContentResponse;
import com.google.genai.types.HttpOptions;
import com.google.genai.types.HttpRetryOptions;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.http.StreamResponse;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionChunk;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import dev.dialtap.anthropic.AnthropicTap;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.okhttp.OkHttpTap;
import java.util.stream.StreamSupport;
import okhttp3.OkHttpClient;

/** Calls through the vendors' SDKs, each set up with its DialTap adapter. */
record VendorSdks(Question question, Transcript seen) {
    void openAi(Library library) {
        boolean async = library == Library.OPENAI_ASYNC;
        OpenAIOkHttpClient.Builder builder = OpenAIOkHttpClient.builder()
                .baseUrl(question.base + "/v1")
                .apiKey(KEY)
                .maxRetries(question.retries);
        if (!question.untapped) {
            builder.addInterceptor(async ? new OkHttpTap(OutboundCalls.get().origin()) : new OkHttpTap());
        }
        SharedFuture shared = new SharedFuture();
        if (question.shared) {
            builder.addInterceptor(shared);
        }
        OpenAIClient client = builder.build();
        ChatCompletionCreateParams request = ChatCompletionCreateParams.builder()
                .model(question.model)
                .addUserMessage(PROMPT)
                .build();
        if (library == Library.OPENAI_STREAM) {
            try (StreamResponse<ChatCompletionChunk> chunks =
                    client.chat().completions().createStreaming(request)) {
                seen.read(chunks.stream()
                        .flatMap(chunk -> chunk.choices().stream())
                        .flatMap(choice -> choice.delta().content().stream())
                        .iterator());
            }
        } else if (question.shared) {
            seen.add(shared.askTwice(() -> client.async().chat().completions().create(request))
                    .id());
        } else if (question.streamed) {
            client.async()
                    .chat()
                    .completions()
                    .createStreaming(request)
                    .subscribe(chunk -> chunk.choices()
                            .forEach(choice -> choice.delta().content().ifPresent(seen::add)))
                    .onCompleteFuture()
                    .join();
        } else {
            ChatCompletion answer = async
                    ? client.async().chat().completions().create(request).join()
                    : client.chat().completions().create(request);
            seen.add(answer.choices().get(0).message().content().orElseThrow());
        }
        client.close();
    }

    void anthropic(Library library) {
        boolean async = library == Library.ANTHROPIC_ASYNC;
        AnthropicOkHttpClient.Builder builder = AnthropicOkHttpClient.builder()
                .baseUrl(question.base)
                .apiKey(KEY)
                .maxRetries(question.retries);
        if (!question.untapped) {
            builder.addInterceptor(async ? new AnthropicTap(OutboundCalls.get().origin()) : new AnthropicTap());
        }
        AnthropicClient client = builder.build();
        MessageCreateParams request = MessageCreateParams.builder()
                .model(question.model)
                .maxTokens(64)
                .addUserMessage(PROMPT)
                .build();
        if (library == Library.ANTHROPIC_STREAM) {
            try (com.anthropic.core.http.StreamResponse<RawMessageStreamEvent> events =
                    client.messages().createStreaming(request)) {
                seen.read(events.stream()
                        .flatMap(event -> event.contentBlockDelta().stream())
                        .flatMap(event -> event.delta().text().stream())
                        .map(delta -> delta.text())
                        .iterator());
            }
        } else if (question.streamed) {
            client.async()
                    .messages()
                    .createStreaming(request)
                    .subscribe(event -> event.contentBlockDelta()
                            .flatMap(block -> block.delta().text())
                            .ifPresent(delta -> seen.add(delta.text())))
                    .onCompleteFuture()
                    .join();
        } else {
            Message answer = async
                    ? client.async().messages().create(request).join()
                    : client.messages().create(request);
            seen.add(answer.content().get(0).asText().text());
        }
        client.close();
    }

    void google(boolean streamed) {
        HttpOptions http = HttpOptions.builder()
                .baseUrl(question.base)
                .retryOptions(HttpRetryOptions.builder().attempts(question.retries + 1))
                .build();
        ClientOptions.Builder options = ClientOptions.builder();
        if (!question.untapped) {
            options.customHttpClient(OkHttpTap.wrap(new OkHttpClient()));
        }
        try (Client client = Client.builder()
                .vertexAI(false)
                .apiKey(KEY)
                .httpOptions(http)
                .clientOptions(options.build())
                .build()) {
            if (!streamed) {
                seen.add(client.models
                        .generateContent(question.model, PROMPT, null)
                        .text());
                return;
            }
            try (ResponseStream<GenerateContentResponse> chunks =
                    client.models.generateContentStream(question.model, PROMPT, null)) {
                seen.read(StreamSupport.stream(chunks.spliterator(), false)
                        .map(GenerateContentResponse::text)
                        .iterator());
            }
        }
    }
}
