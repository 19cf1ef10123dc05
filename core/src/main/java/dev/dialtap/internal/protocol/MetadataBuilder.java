package dev.dialtap.internal.protocol;

import static dev.dialtap.internal.billing.usage.Quantity.INPUT;
import static dev.dialtap.internal.billing.usage.Quantity.TOTAL;
import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.usage.BillingMetadata;
import dev.dialtap.internal.billing.usage.Counts;
import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import dev.dialtap.internal.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects a response's metadata as its events are read. Setting the same value twice changes nothing. */
public final class MetadataBuilder {
    private static final int MAX_CHOICES = 256;
    private static final Pattern ERROR_REASON = Pattern.compile("(\\w+_)?error");

    private @Nullable String id;
    private @Nullable String model;
    private @Nullable Counts usage;
    private @Nullable String status;
    private @Nullable String errorType;
    // Keyed by the choice's index. The reason is empty while that choice has not finished.
    private final SortedMap<Integer, String> finishReasons = new TreeMap<>();
    private final CountReader counts = new CountReader();
    private final BillingBuilder billing = new BillingBuilder();
    private @Nullable String failingReason;
    private @Nullable String vendorErrorType;
    private boolean promisedMore;
    private boolean recognized;
    private boolean hasData;
    private @Nullable Ending statedEnding;
    private boolean failed;
    private boolean terminated;
    private boolean hasOutput;
    private long events;

    /** Reads an answer that lies inside another document, as a batch's result does. */
    public static ResponseMetadata ofEmbedded(Json answer, AnswerReader reader) {
        MetadataBuilder metadata = new MetadataBuilder();
        metadata.readDocument(answer, reader);
        return metadata.ofWholeBody();
    }

    void readDocument(Json answer, AnswerReader reader) {
        ErrorReader.read(answer, false, this);
        reader.readBody(answer, this);
    }

    /** Takes the {@code id} and {@code model} of an answer, unless they are empty. */
    public void identify(Json answer) {
        identify(answer.get("id").text(), answer.get("model").text());
    }

    /** Sets the answer's id and model. A null keeps the earlier value. */
    public void identify(@Nullable String answerId, @Nullable String answerModel) {
        id = latest(id, answerId);
        model = latest(model, answerModel);
    }

    /** Records the model that answered instead of the requested one. */
    public void answeredBy(Json name) {
        model = latest(model, name.text());
    }

    public CountReader counts() {
        return counts;
    }

    /** Collects the tier, the stated cost, tool calls and other models' steps. */
    public BillingBuilder billing() {
        return billing;
    }

    public NotesBuilder notes() {
        return billing.notes();
    }

    /** Takes the answer's counts. Null, or counts of which none is known, keep the earlier usage. */
    public void usage(@Nullable Counts reported) {
        if (reported != null && !reported.known().isEmpty()) {
            usage = reported;
        }
    }

    /** Takes the usage of a model that has only input, if the count is known. */
    public void inputOnly(@Nullable Long tokens) {
        if (tokens != null) {
            usage = Counts.builder().put(INPUT, tokens).put(TOTAL, tokens).build();
        }
    }

    public @Nullable Counts usage() {
        return usage;
    }

    /** Notes that the body has a member that only this API's answers have. */
    public void recognized() {
        recognized = true;
    }

    /** Notes that the stream has had an event other than {@code [DONE]}. */
    void dataEventSeen() {
        hasData = true;
    }

    void eventEnded() {
        events++;
    }

    long events() {
        return events;
    }

    public void choice(int index, @Nullable String finishReason) {
        if (finishReason != null && isFailing(finishReason)) {
            failed = true;
            failingReason = finishReason;
        }
        if (finishReasons.size() < MAX_CHOICES || finishReasons.containsKey(index)) {
            finishReasons.merge(index, requireNonNullElse(finishReason, ""), (old, now) -> now.isEmpty() ? old : now);
        }
    }

    /** Notes a choice's finish reason, if the value is a non-empty string. */
    public void finished(int index, Json reason) {
        if (reason.text() != null) {
            choice(index, reason.text());
        }
    }

    /** The status that the answer states, and the ending that it implies, if any. */
    public void status(String word, @Nullable Ending ending) {
        status = word;
        statedEnding = ending;
    }

    /** Notes an error. The first error's type is kept, because later errors tend to be its consequences. */
    void fail(@Nullable String type) {
        failed = true;
        errorType = latest(type, errorType);
    }

    /**
     * Notes an error whose type is in a vendor-specific member; a null type is ignored. This type overrides the one
     * that {@link ErrorReader} finds.
     */
    public void failAs(@Nullable String type) {
        failed |= type != null;
        vendorErrorType = latest(type, vendorErrorType);
    }

    /** Notes that more events are announced, so that the body counts as a stream even if it ends here. */
    public void moreFollows() {
        promisedMore = true;
    }

    boolean promisedMore() {
        return promisedMore;
    }

    /** Notes the stream's terminal event. */
    public void terminated() {
        terminated = true;
    }

    /** Notes that the model has begun to answer, unless the value is blank. */
    public void output(Json value) {
        hasOutput |= !value.isBlank();
    }

    public boolean hasOutput() {
        return hasOutput;
    }

    @Nullable
    String id() {
        return id;
    }

    ResponseMetadata ofStream() {
        boolean finished = terminated || (!finishReasons.isEmpty() && !finishReasons.containsValue(""));
        Ending unstated = !finished ? Ending.BROKEN_OFF : hasData ? Ending.COMPLETED : Ending.EMPTY;
        return summary(true, statedEnding == null || statedEnding == Ending.PENDING ? unstated : statedEnding);
    }

    ResponseMetadata ofWholeBody() {
        boolean isAnswer = id != null || model != null || usage != null || status != null || !finishReasons.isEmpty();
        return summary(false, requireNonNullElse(statedEnding, isAnswer ? Ending.COMPLETED : Ending.UNREAD));
    }

    ResponseMetadata ofDamagedBody(Ending ending) {
        return summary(false, ending);
    }

    private static boolean isFailing(String finishReason) {
        String reason = finishReason.toLowerCase(Locale.ROOT);
        return reason.equals("insufficient_system_resource")
                || (reason.endsWith("error") && ERROR_REASON.matcher(reason).matches());
    }

    private ResponseMetadata summary(boolean stream, Ending ending) {
        BillingMetadata terms = billing.build();
        return new ResponseMetadata(
                stream,
                new ResponseMetadata.Names(id, latest(model, terms.servedModel())),
                new ResponseMetadata.Report(
                        billing.addToolCalls(usage),
                        counts.faults().isEmpty() ? Set.of() : Set.copyOf(counts.faults()),
                        recognized || usage != null),
                new ResponseMetadata.Finish(
                        statedReasons(),
                        status,
                        failed ? Ending.FAILED : ending,
                        latest(latest(failingReason, errorType), vendorErrorType)),
                terms);
    }

    private List<String> statedReasons() {
        List<String> reasons = new ArrayList<>(finishReasons.values());
        reasons.removeIf(String::isEmpty);
        return List.copyOf(reasons);
    }

    public static <T> @Nullable T latest(@Nullable T earlier, @Nullable T later) {
        return later == null ? earlier : later;
    }
}
