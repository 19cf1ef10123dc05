package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.PathPattern;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that is particular to one vendor's batch API. {@link BatchProtocol} reads its calls.
 *
 * @param statusSelector the members of a batch object that {@code statusReader} needs, built on {@link ErrorReader#BODY}
 * @param statusReader returns null if the answer is no batch object
 * @param inlineResults the members that lead to an array of results inside a batch object; empty if results are only
 *     downloaded
 * @param batchOfFile gives the batch that a downloaded file belongs to, if its {@code Content-Disposition} says
 */
public record BatchApi(
        ResultFormat results,
        List<Call> calls,
        JsonSelector statusSelector,
        Function<Json, @Nullable BatchStatus> statusReader,
        List<String> inlineResults,
        Function<String, @Nullable String> batchOfFile) {

    /** One kind of request to the API. {@code meaning} receives the name that the star in {@code paths} matched. */
    public record Call(String method, PathPattern paths, Function<String, BatchPath> meaning) {}

    public static Call get(String paths, Function<String, BatchPath> meaning) {
        return new Call("GET", PathPattern.of(paths), meaning);
    }

    public static Call post(String paths, Function<String, BatchPath> meaning) {
        return new Call("POST", PathPattern.of(paths), meaning);
    }

    /** The batch call at this decoded path; null if there is none. */
    @Nullable
    BatchPath path(String method, String path) {
        for (Call call : calls) {
            String name = call.method.equals(method) ? call.paths.match(path) : null;
            if (name != null) {
                return call.meaning.apply(name);
            }
        }
        return null;
    }
}
