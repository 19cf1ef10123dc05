package dev.dialtap.usage;

import dev.dialtap.api.Usage;
import dev.dialtap.call.Ancestry;
import dev.dialtap.call.Charges.ModelUsage;
import dev.dialtap.capture.Identity;

/** The stored form of what passes up and down a call tree. The order of the values is the format. */
final class TreeRecords {
    private TreeRecords() {}

    static Bytes write(Ancestry ancestry) {
        RecordWriter out = new RecordWriter()
                .string(ancestry.rootTraceId())
                .string(ancestry.parentSpanId())
                .list(ancestry.path(), RecordWriter::string);
        writeIdentity(out, ancestry.identity());
        return out.string(ancestry.chatId())
                .string(ancestry.jobTitle())
                .optionalString(ancestry.owner())
                .finish();
    }

    static Ancestry readAncestry(Bytes record) {
        return RecordReader.read(
                record,
                in -> new Ancestry(
                        in.string(),
                        in.string(),
                        in.list(RecordReader::string),
                        identity(in),
                        in.string(),
                        in.string(),
                        in.optionalString()));
    }

    static Bytes write(Rollup report) {
        RecordWriter out = new RecordWriter();
        writeRollup(out, report);
        return out.finish();
    }

    static Rollup readRollup(Bytes record) {
        return RecordReader.read(record, TreeRecords::rollup);
    }

    static void writeRollup(RecordWriter out, Rollup rollup) {
        out.optionalDecimal(rollup.price())
                .list(rollup.usages(), (to, each) -> writeUsage(to.string(each.model()), each.usage()))
                .flag(rollup.partial());
    }

    static Rollup rollup(RecordReader in) {
        return new Rollup(in.optionalDecimal(), in.list(from -> new ModelUsage(from.string(), usage(from))), in.flag());
    }

    static void writeIdentity(RecordWriter out, Identity identity) {
        out.string(identity.project())
                .string(identity.userId())
                .optionalString(identity.claimsJson())
                .flag(identity.secured());
    }

    static Identity identity(RecordReader in) {
        return new Identity(in.string(), in.string(), in.optionalString(), in.flag());
    }

    static void writeUsage(RecordWriter out, Usage usage) {
        out.optionalNumber(usage.promptTokens())
                .optionalNumber(usage.completionTokens())
                .optionalNumber(usage.totalTokens())
                .optionalNumber(usage.cachedTokens())
                .optionalNumber(usage.cacheWriteTokens())
                .optionalNumber(usage.reasoningTokens());
    }

    static Usage usage(RecordReader in) {
        return new Usage(
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber());
    }
}
