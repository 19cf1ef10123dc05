package dev.dialtap.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.body.ByteBuilder;
import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.capture.Identity;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.EntryBounds;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the journal knows of a call in flight: enough for a line that says whose it was. It changes several times in a call,
 * so it is small, and its values are written in a fixed order.
 *
 * @param executionPath empty outside a call tree
 * @param api the name of its protocol, if it asks a model for work
 */
public record OpenCall(
        CallRecord.Request request,
        CallRecord.Trace trace,
        Identity identity,
        CapturedHeaders headers,
        @Nullable String deployment,
        List<String> executionPath,
        @Nullable String parentDeployment,
        @Nullable String api) {
    // Anyone can open a call, so each text is held to what a stranger's entry may have.
    private static final int MAX_URI_BYTES = 1_024;
    private static final int MAX_TEXT_BYTES = 256;
    private static final byte ABSENT = (byte) 0xFF;
    private static final byte END = (byte) 0xFE;

    byte[] encode(byte kind) {
        ByteBuilder out = new ByteBuilder(320);
        out.add((char) kind);
        out.add(ByteBuffer.allocate(10)
                .putLong(request.time().toEpochMilli())
                .put((byte) (request.outbound() ? 1 : 0))
                .put((byte) (identity.secured() ? 1 : 0))
                .array());
        put(EntryBounds.cut(request.uri(), MAX_URI_BYTES), out);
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
            deployment,
            parentDeployment,
            api
        }) {
            put(text == null ? null : EntryBounds.cut(text, MAX_TEXT_BYTES), out);
        }
        // Tags are bounded already.
        headers.tags().forEach((name, value) -> {
            put(name, out);
            put(value, out);
        });
        put(null, out);
        for (String step : executionPath) {
            put(EntryBounds.cut(step, MAX_TEXT_BYTES), out);
        }
        return Arrays.copyOf(out.array(), out.length());
    }

    static OpenCall decode(ByteBuffer in) {
        Instant time = Instant.ofEpochMilli(in.getLong());
        boolean outbound = in.get() == 1;
        boolean secured = in.get() == 1;
        String uri = text(in);
        CallRecord.Request request = new CallRecord.Request(text(in), text(in), uri, time, outbound);
        CallRecord.Trace trace = new CallRecord.Trace(text(in), text(in), optional(in), optional(in));
        Identity identity = new Identity(text(in), text(in), null, secured, optional(in));
        String chatId = text(in);
        String jobTitle = text(in);
        String sessionId = optional(in);
        String deployment = optional(in);
        String parentDeployment = optional(in);
        String api = optional(in);
        Map<String, String> tags = new TreeMap<>();
        for (String name = optional(in); name != null; name = optional(in)) {
            tags.put(name, text(in));
        }
        CapturedHeaders headers = new CapturedHeaders(chatId, jobTitle, sessionId, null, tags);
        List<String> path = new ArrayList<>();
        while (in.hasRemaining()) {
            path.add(text(in));
        }
        return new OpenCall(request, trace, identity, headers, deployment, List.copyOf(path), parentDeployment, api);
    }

    /** Each text ends with a byte that UTF-8 never has. */
    private static void put(@Nullable String text, ByteBuilder out) {
        if (text != null) {
            out.add(text.getBytes(UTF_8));
        }
        out.add((char) (text == null ? ABSENT : END));
    }

    private static String text(ByteBuffer in) {
        return requireNonNullElse(optional(in), "");
    }

    private static @Nullable String optional(ByteBuffer in) {
        int start = in.position();
        byte last = in.get();
        while (last != ABSENT && last != END) {
            last = in.get();
        }
        return last == ABSENT
                ? null
                : new String(in.array(), in.arrayOffset() + start, in.position() - 1 - start, UTF_8);
    }
}
