package dev.dialtap.wire;

import static java.util.Objects.requireNonNullElse;

/** Anthropic Messages. */
final class MessagesReader implements ApiReader {
    private static final Shape REQUEST = Shape.facts("model", "stream", "max_tokens", "temperature", "top_p", "top_k")
            .with(Shape.facts("effort").with(Shape.facts("type"), "format"), "output_config")
            .with(Shape.facts("type"), "output_format");

    private static final Shape BODY =
            Errors.BODY.with(Shape.FACT, "id", "model", "stop_reason").with(AnthropicUsage.SHAPE, "usage");

    private static final String PARTIAL_JSON = "partial_json";
    private static final Shape BLOCK = Shape.CONTENT
            .with(Shape.CONTENT.with(Shape.FACT, "model").withOthers(Shape.CONTENT), "to")
            .with(Shape.CONTENT.withElements(Shape.CONTENT), "citations")
            .withOthers(Shape.CONTENT);
    private static final Shape MESSAGE = Shape.CONTENT
            .with(Shape.FACT, "id", "model", "stop_reason")
            .with(Shape.CONTENT.withElements(BLOCK), "content")
            .with(AnthropicUsage.SHAPE_WITH_CONTENT, "usage")
            .withOthers(Shape.CONTENT);
    private static final Shape DELTA = Shape.facts("type", "stop_reason")
            .with(Shape.FRAGMENT, "text", "thinking", PARTIAL_JSON, "signature", "content")
            .withOthers(Shape.CONTENT);
    private static final Shape EVENT = Errors.EVENT
            .with(Shape.FACT, "index")
            .with(DELTA, "delta")
            .with(MESSAGE, "message")
            .with(BLOCK, "content_block")
            .with(AnthropicUsage.SHAPE_WITH_CONTENT, "usage")
            .with(Shape.CONTENT, "context_management");

    private final AnthropicUsage usage = new AnthropicUsage();

    @Override
    public Shape requestShape() {
        return REQUEST;
    }

    @Override
    public Shape bodyShape() {
        return BODY;
    }

    @Override
    public Shape eventShape() {
        return EVENT;
    }

    @Override
    public void readBody(Json message, Facts facts) {
        facts.identify(message);
        readProgress(message, message.get("usage"), facts);
    }

    @Override
    public void readEvent(Json event, Facts facts) {
        Json delta = event.get("delta");
        switch (typeOf(event)) {
            case "message_start" -> readBody(event.get("message"), facts);
            case "content_block_start" -> {
                Json block = event.get("content_block");
                facts.output(block.get("name").or(block.get("text")));
                facts.answeredBy(fallbackModel(block));
            }
            case "content_block_delta" ->
                facts.output(delta.get("text").or(delta.get("thinking")).or(delta.get(PARTIAL_JSON)));
            case "message_delta" -> readProgress(delta, event.get("usage"), facts);
            case "message_stop" -> facts.terminated();
            default -> {}
        }
    }

    @Override
    public void merge(Json event, Assembly assembly) {
        JsonObject message = assembly.root();
        switch (typeOf(event)) {
            case "message_start" -> assembly.setAll(message, event.get("message"));
            case "content_block_start" -> {
                JsonArray content = assembly.array(message, "content");
                if (event.get("content_block") instanceof JsonObject block) {
                    assembly.replace(content, event.get("index").indexOr(content.size()), block);
                    assembly.set(message, "model", fallbackModel(block));
                }
            }
            case "content_block_delta" -> {
                JsonArray content = assembly.array(message, "content");
                JsonObject block = assembly.element(content, event.get("index").indexOr(content.lastIndex()));
                event.get("delta").members().forEach((name, value) -> mergeDelta(block, name, value, assembly));
            }
            case "message_delta" -> {
                event.get("delta").members().forEach((name, value) -> {
                    if (!name.equals("type")) {
                        assembly.set(message, name, value);
                    }
                });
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
        for (Json element : message.get("content").elements()) {
            if (element instanceof JsonObject block) {
                completeInput(block);
            }
        }
    }

    private void readProgress(Json holder, Json report, Facts facts) {
        usage.read(report, facts);
        String stopReason = holder.get("stop_reason").text();
        if (stopReason != null) {
            facts.choice(0, stopReason);
        }
    }

    private static void mergeDelta(JsonObject block, String name, Json value, Assembly assembly) {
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

    /** A tool's input that was cut short is no JSON, and stays beside the empty input as the text that it is. */
    private static void completeInput(JsonObject block) {
        String input = block.get(PARTIAL_JSON).text();
        if (input == null) {
            block.remove(PARTIAL_JSON);
        } else if (JsonSyntax.isValue(input)) {
            block.remove(PARTIAL_JSON);
            block.put("input", JsonVerbatim.of(input));
        }
    }

    /** A stream's first event names the model that was asked. A fallback block names the one that took over. */
    private static Json fallbackModel(Json block) {
        return block.get("to").get("model");
    }

    private static String typeOf(Json event) {
        return requireNonNullElse(event.get("type").text(), "");
    }
}
