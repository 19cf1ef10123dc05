package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.CountReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.PathPattern;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.StatedCost;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import org.jspecify.annotations.Nullable;

/** Gemini's embeddings, and Vertex's older ones at {@code :predict}. */
public final class GeminiEmbeddings implements AnswerReader {
    private static final GoogleUsage USAGE = GoogleUsage.GENERATE_CONTENT;
    private static final UsageMembers USAGE_MEMBERS = StatedCost.MEMBERS
            .and("promptTokenCount", "totalTokenCount")
            .and(USAGE.detailsMembers(), "promptTokensDetails", "promptTokenDetails");
    private static final PathPattern PREDICT = PathPattern.of(Gemini.MODEL + "predict");

    private static final JsonSelector BODY = GoogleErrors.BODY
            .with(USAGE_MEMBERS.selector(), "usageMetadata")
            .with(FACT, "predictions[].embeddings.statistics.token_count");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("gemini_embeddings", "google", "embeddings")
            .content(GeminiContent.FILES, SensitiveMembers.NONE, MessageFormat.NONE)
            .at(Gemini.MODEL + "{embedContent,batchEmbedContents}")
            .at(GeminiEmbeddings::routePrediction)
            .answers(BODY, GeminiEmbeddings::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        GoogleErrors.read(body, metadata);
        CountReader counts = metadata.counts();
        Long predicted = null;
        for (Json prediction : body.get("predictions").elements()) {
            predicted = Counts.sum(
                    predicted, counts.read(prediction.get("embeddings").get("statistics"), "token_count"));
        }
        Json usage = body.get("usageMetadata");
        USAGE_MEMBERS.noteUnknown(usage, "", metadata.notes());
        Long input = MetadataBuilder.latest(predicted, counts.read(usage, "promptTokenCount"));
        if (input != null) {
            Counts media = USAGE.inputMedia(usage.first("promptTokensDetails", "promptTokenDetails"), counts);
            metadata.usage(media.with(INPUT, input).with(TOTAL, input));
        }
    }

    /** Image models use this action too, so the answer must confirm the API unless the model's name says "embedding". */
    private static @Nullable Route routePrediction(LlmProtocol api, String method, String path) {
        String model = PREDICT.match(path);
        if (model == null || !path.contains("/publishers/google/")) {
            return null;
        }
        Route route = Route.of(api, method).withModel(model);
        return model.contains("embedding") ? route : route.provenBy(Route.Proof.ANSWER);
    }
}
