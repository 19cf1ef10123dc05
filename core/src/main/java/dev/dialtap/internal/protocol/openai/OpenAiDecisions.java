package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** OpenAI Decisions, which takes the input of Responses and answers questions about it. */
public final class OpenAiDecisions implements AnswerReader {
    private static final FilePlaces FILES =
            ResponsesContent.FILES.with(DATA_URL, "questions[].instructions[].image_url");
    private static final JsonSelector BODY =
            ErrorReader.BODY.with(FACT, "id", "model", "service_tier").with(OpenAiUsage.SELECTOR, "usage");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_decisions", "openai", "decision")
            .content(FILES, SensitiveMembers.NONE, ResponsesContent.MESSAGES)
            .maybeAt("/v1/decisions")
            .requests(RequestFormat.of("model", "safety_identifier"))
            .answers(BODY, OpenAiDecisions::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        metadata.billing().serviceTier(body.get("service_tier").text());
        OpenAiUsage.read(body.get("usage"), metadata);
    }
}
