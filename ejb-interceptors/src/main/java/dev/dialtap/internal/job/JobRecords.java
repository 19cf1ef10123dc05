package dev.dialtap.internal.job;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.capture.CapturedHeaders;
import dev.dialtap.internal.capture.Header;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.Charges;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.store.Format1Reader;
import dev.dialtap.internal.store.Format1Writer;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.internal.store.TreePosition;
import dev.dialtap.internal.tree.PendingRollup;
import dev.dialtap.internal.tree.TreeRecords;
import dev.dialtap.api.BackgroundJob;

/** The stored form of a background job. The order of the values is the format. Prices are set when the job ends. */
public final class JobRecords {
    private JobRecords() {}

    static StoredRecord write(JobHead head) {
        BackgroundJob job = head.job();
        return new Format1Writer()
                .string(job.responseId())
                .optionalString(job.deployment())
                .optionalString(job.owner())
                .time(head.deadline())
                .string(head.origin())
                .finish();
    }

    static JobHead readHead(StoredRecord record) {
        return Format1Reader.read(
                record,
                in -> new JobHead(
                        new BackgroundJob(in.string(), in.optionalString(), in.optionalString()),
                        in.time(),
                        in.string()));
    }

    static StoredRecord write(StoredJob job) {
        CallRecord entry = job.entry();
        CallRecord.Trace trace = entry.trace();
        CallRecord.Request request = entry.request();
        Format1Writer out = new Format1Writer();
        TreeRecords.writeIdentity(out, entry.identity());
        writeHeaders(out, entry.headers());
        out.optionalString(entry.deployment())
                .list(entry.executionPath(), Format1Writer::string)
                .optionalString(entry.parentDeployment());
        out.string(trace.traceId())
                .string(trace.spanId())
                .optionalString(trace.parentSpanId())
                .optionalString(trace.rootTraceId());
        out.string(request.protocol())
                .string(request.method())
                .string(request.uri())
                .time(request.time());
        writeResponse(out, entry.response());
        out.optional(entry.charges().usage(), TreeRecords::writeUsage);
        writeBodies(out, entry.bodies());
        writeStanding(out, job.standing());
        return out.finish();
    }

    public static StoredJob readEntry(StoredRecord record) {
        return Format1Reader.read(record, in -> new StoredJob(entry(in), standing(in)));
    }

    private static CallRecord entry(Format1Reader in) {
        return new CallRecord(
                TreeRecords.identity(in),
                headers(in),
                in.optionalString(),
                in.list(Format1Reader::string),
                in.optionalString(),
                new CallRecord.Trace(in.string(), in.string(), in.optionalString(), in.optionalString()),
                new CallRecord.Request(in.string(), in.string(), in.string(), in.time()),
                response(in),
                Charges.unpriced(in.optional(TreeRecords::usage)),
                bodies(in));
    }

    private static void writeHeaders(Format1Writer out, CapturedHeaders headers) {
        out.string(headers.chatId()).string(headers.jobTitle()).optionalString(headers.sessionId());
        out.optional(
                headers.collected(),
                (to, all) -> to.list(
                        all, (each, header) -> each.string(header.name()).string(header.value())));
    }

    private static CapturedHeaders headers(Format1Reader in) {
        return new CapturedHeaders(
                in.string(),
                in.string(),
                in.optionalString(),
                in.optional(from -> from.list(each -> new Header(each.string(), each.string()))));
    }

    private static void writeResponse(Format1Writer out, CallRecord.Response response) {
        out.number(response.status()).optionalString(response.upstreamUri());
        out.string(response.outcome().status().name())
                .optionalString(response.outcome().errorType());
        out.number(response.durationMs()).optionalNumber(response.timeToFirstChunkMs());
    }

    private static CallRecord.Response response(Format1Reader in) {
        return new CallRecord.Response(
                (int) in.number(),
                in.optionalString(),
                new Outcome(Outcome.Status.valueOf(in.string()), in.optionalString()),
                in.number(),
                in.optionalNumber());
    }

    private static void writeBodies(Format1Writer out, Bodies bodies) {
        out.optionalString(bodies instanceof Bodies.Omitted reason ? reason.name() : null);
        if (bodies instanceof Bodies.Kept kept) {
            writeText(out, kept.request());
            writeText(out, kept.response());
            out.optional(kept.assembled(), JobRecords::writeText);
        }
    }

    private static Bodies bodies(Format1Reader in) {
        String omitted = in.optionalString();
        return omitted != null
                ? Bodies.Omitted.valueOf(omitted)
                : new Bodies.Kept(text(in), text(in), in.optional(JobRecords::text));
    }

    private static void writeText(Format1Writer out, BodyText text) {
        out.bytes(text.bytes(), text.length()).flag(text.isCut());
    }

    private static BodyText text(Format1Reader in) {
        byte[] bytes = in.bytes();
        return new BodyText(bytes, bytes.length, in.flag());
    }

    private static void writeStanding(Format1Writer out, PendingRollup standing) {
        TreePosition place = standing.place();
        out.string(place.tree()).string(place.call()).list(place.above(), Format1Writer::string);
        TreeRecords.writeRollup(out, standing.below());
        out.flag(standing.collects());
        TreeRecords.writeRollup(out, standing.carried());
    }

    private static PendingRollup standing(Format1Reader in) {
        return new PendingRollup(
                new TreePosition(in.string(), in.string(), in.list(Format1Reader::string)),
                TreeRecords.rollup(in),
                in.flag(),
                TreeRecords.rollup(in));
    }
}
