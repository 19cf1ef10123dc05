package dev.dialtap.internal.tree;

import dev.dialtap.internal.record.Charges.ModelUsage;
import dev.dialtap.internal.capture.Identity;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.store.Format1Reader;
import dev.dialtap.internal.store.Format1Writer;
import dev.dialtap.internal.store.StoredRecord;
import dev.dialtap.api.Usage;

/** The stored form of what passes up and down a call tree. The order of the values is the format. */
public final class TreeRecords {
    private TreeRecords() {}

    static StoredRecord write(ParentContext ancestry) {
        Format1Writer out = new Format1Writer()
                .string(ancestry.rootTraceId())
                .string(ancestry.parentSpanId())
                .list(ancestry.path(), Format1Writer::string);
        writeIdentity(out, ancestry.identity());
        return out.string(ancestry.chatId())
                .string(ancestry.jobTitle())
                .optionalString(ancestry.owner())
                .finish();
    }

    static ParentContext readAncestry(StoredRecord record) {
        return Format1Reader.read(
                record,
                in -> new ParentContext(
                        in.string(),
                        in.string(),
                        in.list(Format1Reader::string),
                        identity(in),
                        in.string(),
                        in.string(),
                        in.optionalString()));
    }

    static StoredRecord write(Rollup report) {
        Format1Writer out = new Format1Writer();
        writeRollup(out, report);
        return out.finish();
    }

    static Rollup readRollup(StoredRecord record) {
        return Format1Reader.read(record, TreeRecords::rollup);
    }

    public static void writeRollup(Format1Writer out, Rollup rollup) {
        out.optionalDecimal(rollup.price())
                .list(rollup.usages(), (to, each) -> writeUsage(to.string(each.model()), each.usage()))
                .flag(rollup.partial());
    }

    public static Rollup rollup(Format1Reader in) {
        return new Rollup(in.optionalDecimal(), in.list(from -> new ModelUsage(from.string(), usage(from))), in.flag());
    }

    public static void writeIdentity(Format1Writer out, Identity identity) {
        out.string(identity.project())
                .string(identity.userId())
                .optionalString(identity.claimsJson())
                .flag(identity.secured());
    }

    public static Identity identity(Format1Reader in) {
        return new Identity(in.string(), in.string(), in.optionalString(), in.flag());
    }

    public static void writeUsage(Format1Writer out, Usage usage) {
        out.optionalNumber(usage.promptTokens())
                .optionalNumber(usage.completionTokens())
                .optionalNumber(usage.totalTokens())
                .optionalNumber(usage.cachedTokens())
                .optionalNumber(usage.cacheWriteTokens())
                .optionalNumber(usage.reasoningTokens());
    }

    public static Usage usage(Format1Reader in) {
        return new Usage(
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber(),
                in.optionalNumber());
    }
}
