package dev.dialtap.internal.protocol.mistral;

import static dev.dialtap.internal.billing.usage.Quantity.ANNOTATED_PAGE;
import static dev.dialtap.internal.billing.usage.Quantity.DOCUMENT_PAGE;
import static dev.dialtap.internal.protocol.content.FilePlace.BASE64;
import static dev.dialtap.internal.protocol.content.FilePlace.DATA_URL;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ENCODED;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.ErrorReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.ParametersBuilder;
import dev.dialtap.internal.protocol.RequestFormat;
import dev.dialtap.internal.protocol.StatedCost;
import dev.dialtap.internal.protocol.UsageMembers;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;

/** Mistral's OCR, which is billed by the page. A page of an annotated document has a higher rate. */
public final class MistralOcr implements AnswerReader {
    private static final String IMAGE_ANNOTATION = "bbox_annotation_format";
    private static final FilePlaces FILES = FilePlaces.NONE
            .with(DATA_URL, "document.{document_url,image_url,image_url.url}")
            .with(BASE64, "pages[].images[].image_base64");
    private static final UsageMembers USAGE = StatedCost.MEMBERS.and("pages_processed", "doc_size_bytes");
    private static final JsonSelector BODY = ErrorReader.BODY
            .with(FACT, "id", "model")
            .with(PRESENCE, "document_annotation")
            .with(USAGE.selector(), "usage_info");

    public static final LlmProtocol PROTOCOL = LlmProtocol.named("mistral_ocr", "mistral", "ocr")
            .content(FILES, SensitiveMembers.NONE.with(ENCODED, "**.image_base64"), MessageFormat.NONE)
            .maybeAt("/ocr")
            .requests(RequestFormat.of("model")
                    .alsoReading(SKIPPED.with(PRESENCE, IMAGE_ANNOTATION), MistralOcr::noteFees))
            .answers(BODY, MistralOcr::new);

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        metadata.identify(body);
        Json usage = body.get("usage_info");
        USAGE.noteUnknown(usage, "", metadata.notes());
        metadata.billing().statedCost(StatedCost.read(usage));
        Long pages = metadata.counts().read(usage, "pages_processed");
        if (pages != null) {
            metadata.usage(Counts.NONE.with(
                    body.get("document_annotation").isBlank() ? DOCUMENT_PAGE : ANNOTATED_PAGE, pages));
        }
    }

    /** Annotating images is flagged, because no answer says how many pages are billed for it. */
    private static void noteFees(Json request, ParametersBuilder parameters) {
        parameters.notes().unknownIfPresent(IMAGE_ANNOTATION, request.get(IMAGE_ANNOTATION));
    }
}
