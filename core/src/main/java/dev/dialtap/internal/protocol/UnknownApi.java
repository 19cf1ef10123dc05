package dev.dialtap.internal.protocol;

import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;

import dev.dialtap.internal.billing.PriceInput;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;

/** The fallback for an API at a model vendor's host that no protocol reads. Only the request's model name is read. */
public final class UnknownApi implements AnswerReader {
    private static final LlmProtocol PROTOCOL = LlmProtocol.named(PriceInput.Api.UNKNOWN, null, "unknown")
            .content(FilePlaces.NONE, SensitiveMembers.NONE, MessageFormat.NONE)
            .requests(RequestFormat.MODEL_ONLY.orForm())
            .answers(SKIPPED, UnknownApi::new);

    public static final Route ROUTE = Route.of(PROTOCOL, "POST").provenBy(Route.Proof.STATUS);

    @Override
    public Framer.Framing framing(byte firstByte) {
        return OpaqueFramer.FRAMING;
    }

    @Override
    public void readBody(Json body, MetadataBuilder metadata) {}
}
