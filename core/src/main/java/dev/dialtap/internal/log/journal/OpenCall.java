package dev.dialtap.internal.log.journal;

import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the journal knows of a call in flight: enough for a line that says whose call it was. It is rewritten several
 * times during a call, so it is small.
 *
 * @param api the name of the call's protocol; null unless the call is known to ask a model for work
 */
public record OpenCall(
        CallRecord.Request request,
        CallRecord.Trace trace,
        Identity identity,
        CapturedHeaders headers,
        Deployment deployment,
        @Nullable String api) {
    /** The call's deployment and its place in a call tree. The path is empty outside a tree. */
    public record Deployment(
            @Nullable String name,
            List<String> executionPath,
            @Nullable String parent) {}

    // Unauthenticated clients can open calls too, so the limits resemble those for a rejected anonymous request.
    private static final int MAX_URI_BYTES = 1_024;
    private static final int MAX_TEXT_BYTES = 256;

    byte[] encode() {
        FieldWriter out = new FieldWriter(JournalSlot.Kind.OPEN, 320);
        out.number(request.time().toEpochMilli());
        out.flag(request.outbound());
        out.flag(identity.secured());
        out.text(EntryBounds.cut(request.uri(), MAX_URI_BYTES));
        for (String text : new @Nullable String[] {
            request.protocol(),
            request.method(),
            trace.traceId(),
            trace.spanId(),
            trace.parentSpanId(),
            trace.rootTraceId(),
            identity.project(),
            identity.userId(),
            identity.endUserId(),
            headers.chatId(),
            headers.jobTitle(),
            headers.sessionId(),
            deployment.name(),
            deployment.parent(),
            api
        }) {
            out.text(text == null ? null : EntryBounds.cut(text, MAX_TEXT_BYTES));
        }
        // Tags are bounded already.
        out.pairs(headers.tags());
        for (String step : deployment.executionPath()) {
            out.text(EntryBounds.cut(step, MAX_TEXT_BYTES));
        }
        out.text(null);
        RecordFields.write(request.site(), out);
        return out.finish();
    }

    static OpenCall decode(FieldReader in) {
        Instant time = Instant.ofEpochMilli(in.number());
        boolean outbound = in.flag();
        boolean secured = in.flag();
        String uri = in.text();
        CallRecord.Request request = new CallRecord.Request(in.text(), in.text(), uri, time, outbound);
        CallRecord.Trace trace = new CallRecord.Trace(in.text(), in.text(), in.optional(), in.optional());
        Identity identity = new Identity(in.text(), in.text(), null, secured, in.optional());
        String chatId = in.text();
        String jobTitle = in.text();
        String sessionId = in.optional();
        String deployment = in.optional();
        String parentDeployment = in.optional();
        String api = in.optional();
        CapturedHeaders headers = new CapturedHeaders(chatId, jobTitle, sessionId, null, in.pairs());
        List<String> path = new ArrayList<>();
        // A null text ends the path. In items written before 2.0.0, the path runs to the end of the item.
        while (in.hasMore()) {
            String step = in.optional();
            if (step == null) {
                break;
            }
            path.add(step);
        }
        return new OpenCall(
                request.withSite(RecordFields.readSite(in)),
                trace,
                identity,
                headers,
                new Deployment(deployment, List.copyOf(path), parentDeployment),
                api);
    }
}
