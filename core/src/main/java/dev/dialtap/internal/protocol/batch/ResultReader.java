package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.AnswerReader;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.ResponseMetadata;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.protocol.body.ByteSink;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonScanner;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonTreeBuilder;
import dev.dialtap.internal.protocol.json.ValueEndFinder;
import dev.dialtap.internal.util.Ids;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a batch's results as their bytes pass, in constant memory. They are JSON objects, one on each line of a file or
 * in an array inside a batch object. Reading ends at the first thing that is no result. No input makes it throw.
 */
public final class ResultReader implements ByteSink {
    private static final int KEY_DIGITS = 16;

    private enum State {
        BEFORE_ARRAY,
        BETWEEN_RESULTS,
        IN_RESULT,
        AFTER_ARRAY,
        DAMAGED
    }

    private final ResultFormat format;
    private final List<String> arrayPath;
    private final Consumer<BatchResult> results;

    private JsonTreeBuilder tree;
    private JsonScanner scanner;
    private State state;
    private long lines;
    private long answers;

    /** {@code arrayPath} has the members that lead to the array of results. It is empty for a file of lines. */
    public ResultReader(ResultFormat format, List<String> arrayPath, Consumer<BatchResult> results) {
        this.format = format;
        this.arrayPath = arrayPath;
        this.results = results;
        JsonSelector array = JsonSelector.SKIPPED.withElements(JsonSelector.FACT);
        for (int depth = arrayPath.size() - 1; depth >= 0; depth--) {
            array = JsonSelector.SKIPPED.with(array, arrayPath.get(depth));
        }
        tree = new JsonTreeBuilder(arrayPath.isEmpty() ? format.selector() : array);
        scanner = new JsonScanner(tree);
        state = arrayPath.isEmpty() ? State.BETWEEN_RESULTS : State.BEFORE_ARRAY;
    }

    /** How many results were read, including those that are not billed. */
    public long lines() {
        return lines;
    }

    /** How many of the results hold a model's answer. */
    public long answers() {
        return answers;
    }

    /** Whether the bytes end after a whole line or the array. A file truncated between two lines also passes. */
    public boolean isIntact() {
        return state == (arrayPath.isEmpty() ? State.BETWEEN_RESULTS : State.AFTER_ARRAY);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int end = offset + length;
        for (int at = offset; at < end; ) {
            at = switch (state) {
                case BEFORE_ARRAY -> findArray(bytes, at, end);
                case BETWEEN_RESULTS -> findResult(bytes, at);
                case IN_RESULT -> readResult(bytes, at, end);
                case AFTER_ARRAY, DAMAGED -> end;
            };
        }
    }

    /**
     * Scans through the next {@code [} and checks whether it opens the results. The tree has an array as soon as it
     * opens.
     */
    private int findArray(byte[] bytes, int from, int end) {
        int to = from;
        while (to < end && bytes[to++] != '[') {}
        scanner.write(bytes, from, to - from);
        Json found = tree.root();
        for (String member : arrayPath) {
            found = found.get(member);
        }
        if (found instanceof JsonArray) {
            tree = new JsonTreeBuilder(format.selector());
            scanner = new JsonScanner(tree);
            state = State.BETWEEN_RESULTS;
        }
        return to;
    }

    private int findResult(byte[] bytes, int at) {
        byte next = bytes[at];
        boolean inArray = !arrayPath.isEmpty();
        if (next == '{') {
            state = State.IN_RESULT;

            scanner.reset();
            tree.reset();
            scanner.write(bytes, at, 1);
        } else if (inArray && next == ']') {
            state = State.AFTER_ARRAY;
        } else if (!ValueEndFinder.isSpace(next) && !(inArray && next == ',')) {
            state = State.DAMAGED;
        }
        return at + 1;
    }

    private int readResult(byte[] bytes, int from, int end) {
        int to = scanner.scan(bytes, from, end);
        if (scanner.isWhole()) {
            take(format.reader().apply(tree.root()));
        } else if (scanner.isMalformed()) {
            state = State.DAMAGED;
        }
        return to;
    }

    private void take(ResultFormat.Line line) {
        if (line == ResultFormat.NoAnswer.FOREIGN) {
            state = State.DAMAGED;
            return;
        }
        if (line instanceof ResultFormat.Answered answered) {
            AnswerReader reader = answered.protocol().newReader();
            ResponseMetadata answer = MetadataBuilder.ofEmbedded(answered.answer(), (body, metadata) -> {
                reader.readBody(body, metadata);
                metadata.billing().serviceTier(BatchResult.TIER);
            });
            LlmProtocol protocol =
                    reader.answered(Route.of(answered.protocol(), "POST")).protocol();
            results.accept(new BatchResult(keyOf(answered, answer), protocol.name(), protocol.operation(), answer));
            answers++;
        }
        lines++;
        state = State.BETWEEN_RESULTS;
    }

    /** A result's stable key. One without any id, such as Gemini's inline embedding, is identified by its position. */
    private String keyOf(ResultFormat.Answered line, ResponseMetadata answer) {
        String ids = Stream.concat(
                        Stream.ofNullable(answer.id()), line.ids().stream().map(Json::text))
                .filter(Objects::nonNull)
                .collect(Collectors.joining("\n"));
        return Ids.hash(ids.isEmpty() ? "#" + lines : ids).substring(0, KEY_DIGITS);
    }
}
