package dev.dialtap.internal.telemetry.otel;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.telemetry.CallSpan;
import dev.dialtap.internal.telemetry.ClientRequest;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;

/** An outbound call's span, which ends when it is published. */
record ClientSpan(Span span, ClientRequest request, CallPublisher publisher) implements CallSpan {
    static String name(LlmCall llm) {
        String model = llm.request().model();
        return model == null ? llm.operation() : llm.operation() + " " + CappedAttributes.cut(model);
    }

    /** The provider's name, and the upstream's host and port if the settings allow naming them. */
    static Attributes upstream(ClientRequest request) {
        String host = request.host();
        return host == null
                ? Attributes.of(TelemetryNames.PROVIDER_NAME, TelemetryNames.PROVIDER)
                : Attributes.of(
                        TelemetryNames.PROVIDER_NAME,
                        ProviderNames.of(host),
                        TelemetryNames.SERVER_ADDRESS,
                        CappedAttributes.cut(host),
                        TelemetryNames.SERVER_PORT,
                        (long) request.port());
    }

    @Override
    public Ids ids() {
        return TelemetrySpan.idsOf(span);
    }

    @Override
    public void publish(CallRecord call) {
        try {
            publisher.publish(this, call);
        } finally {
            span.end(call.request().time().plus(call.response().timing().total()));
        }
    }
}
