package dev.dialtap.wire;

/** OpenAI Embeddings. The API has no streams; of one that a server sends anyway, the facts are read. */
final class EmbeddingsReader implements ApiReader {
    private static final Shape REQUEST = Shape.facts("model", "stream", "encoding_format");
    private static final Shape BODY =
            Errors.BODY.with(Shape.FACT, "id", "model").with(OpenAiUsage.SHAPE, "usage");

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
        return BODY;
    }

    @Override
    public void readBody(Json body, Facts facts) {
        facts.identify(body);
        OpenAiUsage.readInputOnly(body.get("usage"), facts);
    }

    @Override
    public void readEvent(Json event, Facts facts) {
        readBody(event, facts);
    }

    @Override
    public void merge(Json event, Assembly assembly) {
        assembly.setAll(assembly.root(), event);
    }

    @Override
    public void complete(JsonObject answer) {
        answer.putIfMissing("object", JsonString.of("list"));
    }
}
