package dev.dialtap.internal.protocol;

import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.body.BodyText;
import java.util.List;

/** All that a reader made of a response: its metadata and the assembled answer. */
public record Parsed(ResponseMetadata metadata, BodyText assembled) {
    public static final Parsed NONE = new Parsed(ResponseMetadata.NONE, null);

    public static Parsed of(ResponseReader reader) {
        return new Parsed(reader.finish(), reader.assembled());
    }

    public boolean stream() {
        return metadata.stream();
    }

    public String id() {
        return metadata.id();
    }

    public String model() {
        return metadata.model();
    }

    public Counts usage() {
        return metadata.usage();
    }

    public List<String> finishReasons() {
        return metadata.finishReasons();
    }

    public String status() {
        return metadata.status();
    }

    public ResponseMetadata.Ending ending() {
        return metadata.ending();
    }

    public String errorType() {
        return metadata.errorType();
    }
}
