package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import java.util.function.Function;

/**
 * One vendor's format of a batch's results.
 *
 * @param name the value of {@code dial.api} for the batch's own calls and entry
 * @param vendor as {@link LlmProtocol#vendor}
 * @param selector the members of a result that {@code reader} needs
 */
public record ResultFormat(String name, String vendor, JsonSelector selector, Function<Json, Line> reader) {
    /** The suffix that the names of batch APIs have, and no other API's name. */
    public static final String NAME_ENDING = "_batches";

    /** What one line, or one element of an inline array, holds. */
    public sealed interface Line {}

    /**
     * A result that holds a model's answer, in the format of {@code protocol}.
     *
     * @param ids the members that identify the line within its batch, together with the answer's own id
     */
    public record Answered(LlmProtocol protocol, Json answer, List<Json> ids) implements Line {}

    public enum NoAnswer implements Line {
        /** A request that the vendor does not bill, because it failed, was cancelled or is free. */
        UNBILLED,
        /** Not in this format. */
        FOREIGN
    }
}
