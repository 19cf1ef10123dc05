package dev.dialtap.internal.protocol.batch;

import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the calls of one {@link BatchApi}, which are free themselves. Their bodies hold many requests or answers and
 * are never kept, so this protocol declares no files, credentials or messages.
 */
public final class BatchProtocol extends LlmProtocol {
    /** The value of {@code gen_ai.operation.name}. */
    public static final String OPERATION = "batch";

    /** An error in a download's first line belongs to that result, not to the download, so it is not selected. */
    private static final JsonSelector DOWNLOAD = facts("id");

    private final BatchApi api;
    private final BatchPath path;
    private final Supplier<Consumer<BatchResult>> sinks;
    private final BatchResponse response;

    public BatchProtocol(BatchApi api) {
        this(api, new BatchPath(BatchPath.Action.POLL, null, Route.Proof.ANSWER), () -> result -> {});
    }

    private BatchProtocol(BatchApi api, BatchPath path, Supplier<Consumer<BatchResult>> sinks) {
        super(named(api.results().name(), api.results().vendor(), OPERATION)
                .content(FilePlaces.NONE, SensitiveMembers.NONE, MessageFormat.NONE)
                .answers(
                        path.action().isDownload() ? DOWNLOAD : api.statusSelector(),
                        () -> new BatchProtocol(api, path, sinks).response));
        this.api = api;
        this.path = path;
        this.sinks = sinks;
        response = new BatchResponse(this, api, path, sinks.get());
    }

    /** A copy of this protocol for one call, which sends each response's results to a new sink from this supplier. */
    public BatchProtocol sendingResultsTo(Supplier<Consumer<BatchResult>> newSink) {
        return new BatchProtocol(api, path, newSink);
    }

    /** The response read so far. Each response has its own copy of this protocol, which {@link BatchResponse#answered} puts in its route. */
    public BatchResponse response() {
        return response;
    }

    /**
     * Routes a batch call. A creation stays {@code GENERATE} until its response names the batch, so that the call is
     * flagged if that response is lost.
     */
    @Override
    public @Nullable Route route(String method, String requestPath) {
        BatchPath found = api.path(method, requestPath);
        if (found == null) {
            return null;
        }
        Route route = Route.of(new BatchProtocol(api, found, sinks), "POST").provenBy(found.proof());
        return found.action() == BatchPath.Action.CREATE ? route.withModel(found.name()) : route.as(Route.Kind.FREE);
    }
}
