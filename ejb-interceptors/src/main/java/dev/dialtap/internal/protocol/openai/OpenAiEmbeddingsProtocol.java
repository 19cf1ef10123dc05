package dev.dialtap.internal.protocol.openai;

import dev.dialtap.internal.json.Json;
import dev.dialtap.internal.json.JsonObject;
import dev.dialtap.internal.json.JsonSelector;
import dev.dialtap.internal.json.JsonString;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
/** OpenAI Embeddings. The API has no streams; of one that a server sends anyway, the facts are read. */
public final class OpenAiEmbeddingsProtocol implements LlmProtocol {
    private static final JsonSelector REQUEST = JsonSelector.facts("model", "stream", "encoding_format");
    private static final JsonSelector BODY =
            ErrorReader.BODY.with(JsonSelector.FACT, "id", "model").with(OpenAiUsage.SHAPE, "usage");

    @Override
    public JsonSelector requestShape() {
        return REQUEST;
    }

    @Override
    public JsonSelector bodyShape() {
        return BODY;
    }

    @Override
    public JsonSelector eventShape() {
        return BODY;
    }

    @Override
    public void readBody(Json body, MetadataBuilder facts) {
        facts.identify(body);
        OpenAiUsage.readInputOnly(body.get("usage"), facts);
    }

    @Override
    public void readEvent(Json event, MetadataBuilder facts) {
        readBody(event, facts);
    }

    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        assembly.setAll(assembly.root(), event);
    }

    @Override
    public void complete(JsonObject answer) {
        answer.putIfMissing("object", JsonString.of("list"));
    }
}
