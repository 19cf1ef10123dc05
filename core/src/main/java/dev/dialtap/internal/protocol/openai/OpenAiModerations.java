package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** OpenAI Moderations, which is free. */
public final class OpenAiModerations implements AnswerReader {
    private static final FilePlaces FILES = FilePlaces.NONE.with(DATA_URL, "input[].image_url.url");

    private static final JsonSelector BODY =
            ErrorReader.BODY.with(FACT, "id", "model").with(PRESENCE, "results[].category_scores");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_moderations", "openai", "moderation")
            .content(FILES, SensitiveMembers.NONE, MessageFormat.NONE)
            .at(OpenAiPaths.common("/moderations"))
            .methods(Route.Kind.FREE, Route.Kind.FREE)
            .answers(BODY, OpenAiModerations::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        if (body.get("results").elements().stream()
                .anyMatch(result -> !result.get("category_scores").isBlank())) {
            metadata.recognized();
        }
    }
}
