package dev.dialtap.internal.protocol.anthropic;

import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FRAGMENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;

/** Anthropic Messages. */
public final class AnthropicMessages implements AnswerReader {
    private static final RequestFormat REQUEST = RequestFormat.of(
                    "{model,stream,max_tokens,temperature,top_p,top_k,output_config.effort,metadata.user_id}")
            .with(Parameter.FORMAT_TYPE, "{output_config.format,output_format}.type");

    private static final JsonSelector BODY = ErrorReader.BODY
            .with(FACT, "{id,model,stop_reason,stop_details.category}", "content[].{to.model,trigger.category}")
            .with(AnthropicUsage.SELECTOR, "usage");

    private static final String PARTIAL_JSON = "partial_json";
    private static final JsonSelector REFUSAL = CONTENT.with(FACT, "category").withOthers(CONTENT);
    private static final JsonSelector BLOCK = CONTENT.with(REFUSAL, "trigger")
            .with(CONTENT.with(FACT, "model").withOthers(CONTENT), "to")
            .with(CONTENT.withElements(CONTENT), "citations")
            .withOthers(CONTENT);
    private static final JsonSelector MESSAGE = CONTENT.with(FACT, "id", "model", "stop_reason")
            .with(REFUSAL, "stop_details")
            .with(CONTENT.withElements(BLOCK), "content")
            .with(AnthropicUsage.SELECTOR, "usage")
            .withOthers(CONTENT);
    private static final JsonSelector DELTA = facts("type", "stop_reason")
            .with(REFUSAL, "stop_details")
            .with(FRAGMENT, "text", "thinking", PARTIAL_JSON, "signature", "content")
            .withOthers(CONTENT);
    private static final JsonSelector EVENT = ErrorReader.EVENT
            .with(FACT, "index")
            .with(DELTA, "delta")
            .with(MESSAGE, "message")
            .with(BLOCK, "content_block")
            .with(AnthropicUsage.SELECTOR, "usage")
            .with(CONTENT, "context_management");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("anthropic_messages", "anthropic", "chat")
            .content(AnthropicContent.FILES, AnthropicContent.SENSITIVE, AnthropicContent.MESSAGES)
            .at("/v1/messages")
            .at("/v1/messages/count_tokens", Route::countingTokens)
            // Vertex
            .at("/publishers/anthropic/models/count-tokens:{raw,streamRaw}Predict", Route::countingTokens)
            .at("/publishers/anthropic/models/*:{raw,streamRaw}Predict")
            .requests(REQUEST)
            .answers(BODY, EVENT, AnthropicMessages::new);

    private final AnthropicUsage usage = new AnthropicUsage();

    @Override
    public void readBody(Json message, MetadataBuilder metadata) {
        metadata.identify(message);
        int index = 0;
        for (Json block : message.get("content").elements()) {
            usage.refusals.readBlock(index++, block);
        }
        readProgress(message, message.get("usage"), metadata);
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        Json delta = event.get("delta");
        switch (event.get("type").textOrEmpty()) {
            case "message_start" -> {
                readBody(event.get("message"), metadata);
                metadata.billing()
                        .provisional(event.get("message").get("stop_reason").text() == null);
            }
            case "content_block_start" -> {
                Json block = event.get("content_block");
                metadata.output(block.first("name", "text"));
                metadata.answeredBy(fallbackModel(block));
                usage.refusals.readBlock(event.get("index").indexOr(0), block);
            }
            case "content_block_delta" -> metadata.output(delta.first("text", "thinking", PARTIAL_JSON));
            case "message_delta" -> {
                readProgress(delta, event.get("usage"), metadata);
                Long output = metadata.counts().read(event.get("usage"), "output_tokens");
                Counts counts = metadata.usage();
                // The counts stay provisional if a 0 follows a higher count, because proxies send 0 for unknown.
                if (output != null && counts != null && (output > 0 || counts.orZero(OUTPUT) == 0)) {
                    metadata.billing().provisional(false);
                }
            }
            case "message_stop" -> metadata.terminated();
            default -> {}
        }
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        JsonObject message = assembly.root();
        switch (event.get("type").textOrEmpty()) {
            case "message_start" -> assembly.setAll(message, event.get("message"));
            case "content_block_start" -> {
                assembly.startBlock(message, "content", event.get("index"), event.get("content_block"));
                assembly.set(message, "model", fallbackModel(event.get("content_block")));
            }
            case "content_block_delta" -> {
                JsonObject block = assembly.block(message, "content", event.get("index"));
                event.get("delta").members().forEach((name, value) -> mergeDelta(block, name, value, assembly));
            }
            case "message_delta" -> {
                assembly.setAllBut(message, event.get("delta"), "type");
                assembly.set(message, "context_management", event.get("context_management"));
                if (!event.get("usage").isBlank()) {
                    assembly.setAll(assembly.object(message, "usage"), event.get("usage"));
                }
            }
            default -> {}
        }
    }

    @Override
    public void complete(JsonObject message) {
        message.putIfMissing("type", JsonString.of("message"));
        message.putIfMissing("role", JsonString.of("assistant"));
        message.putIfMissing("content", new JsonArray());
        message.get("content").elements().forEach(block -> AssembledAnswer.parseJoined(block, PARTIAL_JSON, "input"));
    }

    private void readProgress(Json holder, Json report, MetadataBuilder metadata) {
        usage.read(report, metadata);
        String stopReason = holder.get("stop_reason").text();
        if (stopReason != null) {
            metadata.choice(0, stopReason);
            // A refusal before any output is free in most categories.
            Counts counts = metadata.usage();
            boolean refusedAtOnce =
                    stopReason.equals("refusal") && counts != null && counts.has(OUTPUT) && counts.orZero(OUTPUT) == 0;
            metadata.billing()
                    .waived(refusedAtOnce && !Refusals.isBilled(holder.get("stop_details"), metadata.notes()));
        }
    }

    private static void mergeDelta(JsonObject block, String name, Json value, AssembledAnswer assembly) {
        switch (name) {
            case "text", "thinking" -> {
                assembly.assume(block, "type", name);
                assembly.append(block, name, value);
            }
            case PARTIAL_JSON, "signature", "content" -> assembly.append(block, name, value);
            case "citation" -> assembly.add(assembly.array(block, "citations"), value);
            case "type" -> {}
            default -> assembly.set(block, name, value);
        }
    }

    /** A stream's first event names the model that was asked. A fallback block names the one that took over. */
    private static Json fallbackModel(Json block) {
        return block.get("to").get("model");
    }
}
