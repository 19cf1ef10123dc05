package dev.dialtap.internal.protocol.cohere;

import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Parameter;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** Cohere's embed. */
public final class CohereEmbed implements AnswerReader {
    private static final FilePlaces FILES =
            FilePlaces.NONE.with(DATA_URL, "images[]", "inputs[].content[].image_url.url");

    private static final JsonSelector BODY = ErrorReader.BODY.with(FACT, "id").with(BilledUnits.SELECTOR, "meta");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("cohere_embed", "cohere", "embeddings")
            .content(FILES, SensitiveMembers.NONE, MessageFormat.NONE)
            .maybeAt("/{v2,v1}/embed")
            .requests(RequestFormat.of("model").with(Parameter.ENCODING_FORMAT, "embedding_types[]"))
            .answers(BODY, CohereEmbed::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        BilledUnits.read(body.get("meta"), metadata);
    }
}
