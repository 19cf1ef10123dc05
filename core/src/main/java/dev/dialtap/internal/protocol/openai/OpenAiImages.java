package dev.dialtap.internal.protocol.openai;

import static dev.dialtap.internal.billing.usage.Quantity.IMAGE_OUTPUT;
import static dev.dialtap.internal.billing.usage.Quantity.OUTPUT;
import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.content.FilePlace.IMAGE;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ENCODED;
import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.AssembledAnswer;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** OpenAI Images: generations, edits and variations. */
public final class OpenAiImages implements AnswerReader {
    private static final FilePlaces FILES = FilePlaces.describedBy("output_format", "mime_type")
            .with(IMAGE, "b64_json")
            .with(IMAGE.describedAbove(), "data[].b64_json")
            .with(DATA_URL, "{images[],mask}.image_url", "image", "data[].url");

    private static final RequestFormat REQUEST = RequestFormat.of("model", "stream", "n", "user")
            .alsoReading(SKIPPED, (request, parameters) -> parameters.outputType("image"))
            .orForm();
    private static final JsonSelector BODY = ErrorReader.BODY
            .with(FACT, "model", "created")
            .with(PRESENCE, "data[].{b64_json,url}")
            .with(OpenAiUsage.SELECTOR, "usage", "svg_usage");
    private static final JsonSelector EVENT =
            ErrorReader.EVENT.with(OpenAiUsage.SELECTOR, "usage", "svg_usage").withOthers(CONTENT);

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("openai_images", "openai", "image_generation")
            .content(FILES, SensitiveMembers.NONE.with(ENCODED, "**.b64_json"), MessageFormat.NONE.withInput("prompt"))
            .at(OpenAiPaths.common("/images/{generations,edits,variations}"))
            .requests(REQUEST)
            .answers(BODY, EVENT, OpenAiImages::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        if (body.get("created").number() != null
                && body.get("data").elements().stream().anyMatch(image -> !image.isBlank())) {
            metadata.recognized();
        }
        readUsage(body, metadata);
    }

    @Override
    public void readEvent(Json event, MetadataBuilder metadata) {
        if (event.get("type").textOrEmpty().startsWith("image_generation.")
                || event.get("type").textOrEmpty().startsWith("image_edit.")) {
            metadata.recognized();
            metadata.output(event.get("type"));
        }
        if (isLast(event)) {
            metadata.terminated();
        }
        readUsage(event, metadata);
    }

    /** Partial images are drafts, so only the final image is kept. */
    @Override
    public void merge(Json event, AssembledAnswer assembly) {
        JsonObject answer = assembly.root();
        event.members().forEach((name, value) -> {
            switch (name) {
                case "b64_json" -> {
                    if (isLast(event)) {
                        JsonArray images = assembly.array(answer, "data");
                        assembly.set(assembly.element(images, images.size()), name, value);
                    }
                }
                case "created_at" -> assembly.set(answer, "created", value);
                case "type", "partial_image_index" -> {}
                default -> assembly.set(answer, name, value);
            }
        });
    }

    /** Reads the usage. Output with no breakdown counts as image tokens, since gpt-image-1 outputs nothing else. */
    private static void readUsage(Json holder, MetadataBuilder metadata) {
        OpenAiUsage.read(holder.get("usage"), metadata);
        // These tokens are beside the usage, and no catalogue has a rate for them.
        UsageMembers.of().noteUnknown(holder.get("svg_usage"), "svg_usage.", metadata.notes());
        Counts usage = metadata.usage();
        if (usage != null && !usage.has(IMAGE_OUTPUT)) {
            metadata.usage(usage.with(IMAGE_OUTPUT, usage.get(OUTPUT)));
        }
    }

    private static boolean isLast(Json event) {
        return event.get("type").textOrEmpty().endsWith(".completed");
    }
}
