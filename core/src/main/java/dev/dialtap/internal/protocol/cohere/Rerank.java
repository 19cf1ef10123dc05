package dev.dialtap.internal.protocol.cohere;

import static dev.dialtap.internal.protocol.content.FilePlace.BASE64;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.openai.OpenAiEmbeddings;
import org.jspecify.annotations.Nullable;

/** Rerank. Cohere bills searches, and Jina, Voyage and vLLM count tokens as OpenAI's embeddings do. */
public final class Rerank implements AnswerReader {
    private static final FilePlaces FILES = FilePlaces.NONE.with(BASE64, "{query,documents[]}.image");

    private static final JsonSelector BODY = OpenAiEmbeddings.PROTOCOL
            .bodySelector()
            .with(BilledUnits.SELECTOR, "meta")
            .with(PRESENCE, "data");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("rerank", "cohere", "rerank")
            .content(FILES, SensitiveMembers.NONE, MessageFormat.NONE)
            .maybeAt("/rerank")
            .answers(BODY, Rerank::new);

    private @Nullable String vendor = PROTOCOL.vendor();

    @Override
    public Route answered(Route asked) {
        return asked.withProtocol(PROTOCOL.servedAs(vendor, PROTOCOL.operation()));
    }

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        new OpenAiEmbeddings().readBody(body, metadata);
        if (!BilledUnits.read(body.get("meta"), metadata) && metadata.usage() != null) {
            vendor = body.get("data").isKept() ? "voyageai" : "jina";
        }
    }
}
