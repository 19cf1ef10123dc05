package dev.dialtap.internal.log.line;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.privacy.capture.Header;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.settings.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an entry's JSON: DIAL Core's members in DIAL Core's order, with DialTap's own members among them. */
public final class EntryJson {
    private EntryJson() {}

    /** The entry's line, without the line end. */
    public static String of(CallRecord entry, boolean omittedBodiesEmpty) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            stream(entry, omittedBodiesEmpty, line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString(UTF_8);
    }

    public static void stream(CallRecord entry, boolean omittedBodiesEmpty, OutputStream out) throws IOException {
        LineBuffer buffer = new LineBuffer(4096) {
            @Override
            protected void pass(byte[] piece, int length) throws IOException {
                out.write(piece, 0, length);
            }
        };
        write(entry, omittedBodiesEmpty, buffer);
        buffer.flush();
    }

    public static void write(CallRecord entry, boolean omittedBodiesEmpty, LineBuffer out) throws IOException {
        LineGenerator line = new LineGenerator(out);
        Bodies filtered = entry.bodies().resolve();
        Bodies bodies = omittedBodiesEmpty && filtered instanceof Bodies.Omitted ? Bodies.EMPTY : filtered;
        line.string("apiType", "DialOpenAI");
        writeCaller(entry, line);
        ChargesJson.write(entry.charges(), line);
        writeRoute(entry, line);
        BillingJson.write(entry, line);
        writeEnding(entry.response(), line);
        if (filtered instanceof Bodies.Omitted reason) {
            line.constant("bodies_omitted", reason);
        }
        if (bodies instanceof Bodies.Kept kept) {
            BodyNotesJson.write(kept, line);
            line.text("assembled_response", requireNonNullElse(kept.assembled(), kept.response()));
        }
        writeTrace(entry.trace(), line);
        writeRequest(entry.request(), bodies, line);
        writeResponse(entry, bodies, line);
        line.finish();
    }

    private static void writeCaller(CallRecord entry, LineGenerator line) throws IOException {
        writeId("chat", entry.headers().chatId(), line);
        writeId("session", entry.headers().sessionId(), line);
        writeId("project", entry.identity().project(), line);
        line.open("user");
        line.string("id", entry.identity().userId());
        line.string("title", entry.headers().jobTitle());
        line.close();
        writeId("end_user", entry.identity().endUserId(), line);
        line.map("tags", entry.headers().tags(), LineGenerator::string);
        line.rawJson("claims", entry.identity().claimsJson());
        List<Header> headers = entry.headers().collected();
        if (headers != null) {
            line.open("headers");
            for (Header header : headers) {
                // Converting the name to UTF-8 and back replaces a lone surrogate, which strict JSON readers reject.
                line.string(BodyText.of(header.name()).toString(), header.value());
            }
            line.close();
        }
    }

    private static void writeId(String name, @Nullable String id, LineGenerator line) throws IOException {
        if (id != null) {
            line.open(name);
            line.string("id", id);
            line.close();
        }
    }

    private static void writeRoute(CallRecord entry, LineGenerator line) throws IOException {
        Site site = entry.request().site();
        if (site != null) {
            line.string("application", site.application());
            line.string("server", site.server());
        }
        line.string("direction", entry.request().outbound() ? "outbound" : null);
        line.string("deployment", entry.deployment());
        line.string("parent_deployment", entry.parentDeployment());
        line.texts("execution_path", entry.executionPath(), BodyText::of);
    }

    private static void writeEnding(CallRecord.Response response, LineGenerator line) throws IOException {
        line.number("operation_duration_ms", response.timing().total().toMillis());
        Duration firstChunk = response.timing().firstChunk();
        if (firstChunk != null) {
            line.number("time_to_first_chunk_ms", firstChunk.toMillis());
        }
        Outcome outcome = response.outcome();
        line.open("outcome");
        line.constant("status", outcome.status());
        line.string("error_type", outcome.errorType());
        line.close();
    }

    private static void writeTrace(CallRecord.Trace trace, LineGenerator line) throws IOException {
        line.open("trace");
        line.string("trace_id", trace.traceId());
        line.string("core_span_id", trace.spanId());
        line.string("core_parent_span_id", trace.parentSpanId());
        line.string("root_trace_id", trace.rootTraceId());
        line.close();
    }

    private static void writeRequest(CallRecord.Request request, Bodies bodies, LineGenerator line) throws IOException {
        LocalDateTime time = LocalDateTime.ofInstant(request.time().truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC);
        line.open("request");
        line.string("protocol", request.protocol());
        line.string("method", request.method());
        line.string("uri", request.uri());
        line.string("time", DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
        if (bodies instanceof Bodies.Kept kept) {
            line.text("body", kept.request());
        }
        line.close();
    }

    private static void writeResponse(CallRecord entry, Bodies bodies, LineGenerator line) throws IOException {
        line.open("response");
        line.string("status", Integer.toString(entry.response().status()));
        line.string("upstream_uri", entry.upstream().uri());
        if (bodies instanceof Bodies.Kept kept) {
            line.text("body", kept.response());
        }
        line.close();
    }
}
