package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.json.Json;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the response to one batch call has shown so far. Not thread-safe. */
public final class BatchResponse implements AnswerReader {
    private final BatchProtocol protocol;
    private final BatchApi api;
    private final BatchPath path;
    private final Consumer<BatchResult> sink;
    private final @Nullable ResultReader results;
    private @Nullable BatchStatus status;
    private @Nullable String batchInHeaders;

    BatchResponse(BatchProtocol protocol, BatchApi api, BatchPath path, Consumer<BatchResult> sink) {
        this.protocol = protocol;
        this.api = api;
        this.path = path;
        this.sink = sink;
        List<String> arrayPath = path.action().isDownload() ? List.of() : api.inlineResults();
        results = path.action().isDownload() || !arrayPath.isEmpty()
                ? new ResultReader(api.results(), arrayPath, sink)
                : null;
    }

    public BatchPath.Action action() {
        return path.action();
    }

    /**
     * The batch's id. Null for a file whose headers do not name its batch, and for an answer that is not a batch
     * object.
     */
    public @Nullable String batchId() {
        return switch (path.action()) {
            case CREATE, POLL -> status == null ? null : status.id();
            case RESULTS -> path.name();
            case FILE -> batchInHeaders;
        };
    }

    /** The id of the file that is downloaded, if any. */
    public @Nullable String file() {
        return path.action() == BatchPath.Action.FILE ? path.name() : null;
    }

    /** Null unless the answer is the batch object of an ended batch. */
    public BatchStatus.@Nullable End end() {
        return status == null ? null : status.end();
    }

    /** Null unless the response has held results. */
    public @Nullable ResultReader results() {
        return results != null && results.lines() > 0 ? results : null;
    }

    /** Where this response's results went. A call may have several readers, each with its own sink. */
    public Consumer<BatchResult> sink() {
        return sink;
    }

    @Override
    public Route answered(Route asked) {
        return asked.withProtocol(protocol).as(batchId() != null ? Route.Kind.FREE : asked.kind());
    }

    @Override
    public void readHeaders(Function<String, @Nullable String> header, MetadataBuilder metadata) {
        batchInHeaders = api.batchOfFile().apply(Objects.requireNonNullElse(header.apply("Content-Disposition"), ""));
    }

    @Override
    public void readBytes(byte[] bytes, int offset, int length) {
        if (results != null) {
            results.write(bytes, offset, length);
        }
    }

    /** Takes the body's first JSON document. A download's first line has been read as a result by then. */
    @Override
    public void readBody(Json body, MetadataBuilder metadata) {
        status = path.action().isDownload() ? null : api.statusReader().apply(body);
        if (status != null || results() != null) {
            metadata.recognized();
            metadata.identify(batchId(), null);
        }
    }
}
