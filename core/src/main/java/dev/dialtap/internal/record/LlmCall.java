package dev.dialtap.internal.record;

import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.UsageNotes;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of an LLM request and the metadata of its response, without their content.
 *
 * @param api the name of its protocol
 * @param vendor the vendor that defines the API; null for the API of a self-hosted server
 */
public record LlmCall(
        String api,
        @Nullable String vendor,
        String operation,
        Route.Kind kind,
        RequestParameters request,
        ResponseMetadata answer) {
    public static LlmCall of(Route route, RequestParameters request, ResponseMetadata answer) {
        return new LlmCall(
                route.protocol().name(),
                route.protocol().vendor(),
                route.operation(),
                route.kind(),
                request.withoutEndUser(),
                withRequestNotes(answer, request));
    }

    public boolean asksForBackgroundJob() {
        return Objects.equals(request.background(), true);
    }

    /** The response id of the background job that goes on after a call with this status; null if there is no job. */
    @Nullable
    String backgroundJobId(int status) {
        ResponseMetadata.Ending ending = answer.ending();
        // A stream that breaks off, or ends in a gateway's error event, does not end its job.
        boolean cutOff = asksForBackgroundJob()
                && (ending == ResponseMetadata.Ending.BROKEN_OFF
                        || (ending == ResponseMetadata.Ending.FAILED && answer.isStatusPending()));
        boolean pending = ending == ResponseMetadata.Ending.PENDING || cutOff;
        return kind == Route.Kind.GENERATE && status < 300 && pending ? answer.id() : null;
    }

    /**
     * This call with its background job's final response. If that response names no model or project, those from the
     * first response's headers are kept.
     */
    public LlmCall withAnswer(ResponseMetadata changed) {
        BillingMetadata first = answer.billing();
        BillingMetadata last = changed.billing();
        BillingMetadata terms = last.with(
                last.notes(),
                MetadataBuilder.latest(first.servedModel(), last.servedModel()),
                MetadataBuilder.latest(first.project(), last.project()));
        return new LlmCall(
                api, vendor, operation, kind, request, withRequestNotes(changed.withBilling(terms), request));
    }

    /** Adds the request's usage notes to the response's, so that pricing and the encodings read them in one place. */
    private static ResponseMetadata withRequestNotes(ResponseMetadata answer, RequestParameters request) {
        BillingMetadata terms = answer.billing();
        return request.notes().equals(UsageNotes.NONE)
                ? answer
                : answer.withBilling(
                        terms.with(terms.notes().and(request.notes()), terms.servedModel(), terms.project()));
    }
}
