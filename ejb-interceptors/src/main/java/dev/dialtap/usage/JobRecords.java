package dev.dialtap.usage;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.call.Bodies;
import dev.dialtap.call.Charges;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Outcome;
import dev.dialtap.capture.Header;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.wire.Text;

/** The stored form of a background job. The order of the values is the format. Prices are set when the job ends. */
final class JobRecords {
    private JobRecords() {}

    static Bytes write(JobHead head) {
        BackgroundJob job = head.job();
        return new RecordWriter()
                .string(job.responseId())
                .optionalString(job.deployment())
                .optionalString(job.owner())
                .time(head.deadline())
                .string(head.origin())
                .finish();
    }

    static JobHead readHead(Bytes record) {
        return RecordReader.read(
                record,
                in -> new JobHead(
                        new BackgroundJob(in.string(), in.optionalString(), in.optionalString()),
                        in.time(),
                        in.string()));
    }

    static Bytes write(JobEntry job) {
        Entry entry = job.entry();
        Entry.Trace trace = entry.trace();
        Entry.Request request = entry.request();
        RecordWriter out = new RecordWriter();
        TreeRecords.writeIdentity(out, entry.identity());
        writeHeaders(out, entry.headers());
        out.optionalString(entry.deployment())
                .list(entry.executionPath(), RecordWriter::string)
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

    static JobEntry readEntry(Bytes record) {
        return RecordReader.read(record, in -> new JobEntry(entry(in), standing(in)));
    }

    private static Entry entry(RecordReader in) {
        return new Entry(
                TreeRecords.identity(in),
                headers(in),
                in.optionalString(),
                in.list(RecordReader::string),
                in.optionalString(),
                new Entry.Trace(in.string(), in.string(), in.optionalString(), in.optionalString()),
                new Entry.Request(in.string(), in.string(), in.string(), in.time()),
                response(in),
                Charges.unpriced(in.optional(TreeRecords::usage)),
                bodies(in));
    }

    private static void writeHeaders(RecordWriter out, HeaderFacts headers) {
        out.string(headers.chatId()).string(headers.jobTitle()).optionalString(headers.sessionId());
        out.optional(
                headers.collected(),
                (to, all) -> to.list(
                        all, (each, header) -> each.string(header.name()).string(header.value())));
    }

    private static HeaderFacts headers(RecordReader in) {
        return new HeaderFacts(
                in.string(),
                in.string(),
                in.optionalString(),
                in.optional(from -> from.list(each -> new Header(each.string(), each.string()))));
    }

    private static void writeResponse(RecordWriter out, Entry.Response response) {
        out.number(response.status()).optionalString(response.upstreamUri());
        out.string(response.outcome().status().name())
                .optionalString(response.outcome().errorType());
        out.number(response.durationMs()).optionalNumber(response.timeToFirstChunkMs());
    }

    private static Entry.Response response(RecordReader in) {
        return new Entry.Response(
                (int) in.number(),
                in.optionalString(),
                new Outcome(Outcome.Status.valueOf(in.string()), in.optionalString()),
                in.number(),
                in.optionalNumber());
    }

    private static void writeBodies(RecordWriter out, Bodies bodies) {
        out.optionalString(bodies instanceof Bodies.Omitted reason ? reason.name() : null);
        if (bodies instanceof Bodies.Kept kept) {
            writeText(out, kept.request());
            writeText(out, kept.response());
            out.optional(kept.assembled(), JobRecords::writeText);
        }
    }

    private static Bodies bodies(RecordReader in) {
        String omitted = in.optionalString();
        return omitted != null
                ? Bodies.Omitted.valueOf(omitted)
                : new Bodies.Kept(text(in), text(in), in.optional(JobRecords::text));
    }

    private static void writeText(RecordWriter out, Text text) {
        out.bytes(text.bytes(), text.length()).flag(text.isCut());
    }

    private static Text text(RecordReader in) {
        byte[] bytes = in.bytes();
        return new Text(bytes, bytes.length, in.flag());
    }

    private static void writeStanding(RecordWriter out, Standing standing) {
        Place place = standing.place();
        out.string(place.tree()).string(place.call()).list(place.above(), RecordWriter::string);
        TreeRecords.writeRollup(out, standing.below());
        out.flag(standing.collects());
        TreeRecords.writeRollup(out, standing.carried());
    }

    private static Standing standing(RecordReader in) {
        return new Standing(
                new Place(in.string(), in.string(), in.list(RecordReader::string)),
                TreeRecords.rollup(in),
                in.flag(),
                TreeRecords.rollup(in));
    }
}
