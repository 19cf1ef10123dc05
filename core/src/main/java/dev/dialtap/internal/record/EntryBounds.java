package dev.dialtap.internal.record;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Header;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Truncates the record's texts that come from a caller or the application. Limits are in bytes of the log line. */
public final class EntryBounds {
    private static final int LONGEST_ESCAPE = 6;
    private static final int HEADER_PUNCTUATION = 6;
    private static final int RECORD_OVERHEAD = 1_200;
    private static final int ELEMENT_OVERHEAD = 160;

    // Header values are already cut at 4,096 characters, which fit this limit even if every character is escaped.
    private static final EntryBounds USUAL = new EntryBounds(1_024, 4_098 * LONGEST_ESCAPE, 8_192, 65_536);
    // Anyone can send a request that is rejected, so its entry stays under 8 KB.
    private static final EntryBounds ANONYMOUS = new EntryBounds(192, 192, 1_024, 2_048);

    private final int name;
    private final int text;
    private final int uri;
    private final int headers;

    private EntryBounds(int name, int text, int uri, int headers) {
        this.name = name;
        this.text = text;
        this.uri = uri;
        this.headers = headers;
    }

    public static CallRecord apply(CallRecord record) {
        return (record.bodies() == Bodies.Omitted.UNAUTHENTICATED
                                && !record.request().outbound()
                        ? ANONYMOUS
                        : USUAL)
                .bound(record);
    }

    public static @Nullable String boundName(@Nullable String value) {
        return cutIfSet(value, USUAL.name);
    }

    /** Roughly the heap that a record takes apart from its bodies. */
    public static long heapBytes(CallRecord record) {
        CapturedHeaders headers = record.headers();
        Identity identity = record.identity();
        long bytes = RECORD_OVERHEAD
                + size(
                        record.request().uri(),
                        record.request().method(),
                        record.deployment(),
                        record.upstream().uri(),
                        record.owner())
                + size(identity.project(), identity.userId(), identity.claimsJson(), identity.endUserId())
                + size(
                        headers.chatId(),
                        headers.jobTitle(),
                        headers.sessionId(),
                        record.answer().id(),
                        record.answer().model());
        for (Header header : requireNonNullElse(headers.collected(), List.<Header>of())) {
            bytes += ELEMENT_OVERHEAD + size(header.name(), header.value());
        }
        for (Map.Entry<String, String> tag : headers.tags().entrySet()) {
            bytes += ELEMENT_OVERHEAD + size(tag.getKey(), tag.getValue());
        }
        for (String deployment : record.executionPath()) {
            bytes += size(deployment);
        }
        LlmCall llm = record.llm();
        if (llm != null) {
            RequestParameters asked = llm.request();
            bytes += size(
                    asked.model(),
                    asked.output().reasoningLevel(),
                    asked.delivery().previousResponseId(),
                    asked.output().outputType());
            bytes += size(asked.output().encodingFormats().toArray(new String[0]))
                    + size(llm.answer().finishReasons().toArray(new String[0]));
        }
        Billing billing = record.charges().billing();
        return bytes
                + (long) ELEMENT_OVERHEAD
                        * (record.charges().descendants().size()
                                + (billing == null ? 0 : billing.items().size()));
    }

    private CallRecord bound(CallRecord record) {
        Identity who = record.identity();
        CapturedHeaders sent = record.headers();
        CallRecord.Request request = record.request();
        Upstream upstream = record.upstream();
        // End user and tags only serve to assign a bill, so a rejected anonymous request keeps them only if it spent
        // tokens.
        boolean named = this != ANONYMOUS || record.charges().usage() != null;
        return record.toBuilder()
                .identity(new Identity(
                        cut(who.project(), name),
                        cut(who.userId(), name),
                        who.claimsJson(),
                        who.secured(),
                        named ? cutIfSet(who.endUserId(), name) : null))
                .headers(new CapturedHeaders(
                        cut(sent.chatId(), text),
                        cut(sent.jobTitle(), text),
                        cutIfSet(sent.sessionId(), text),
                        bound(sent.collected()),
                        named ? sent.tags() : Map.of()))
                .deployment(cutIfSet(record.deployment(), name))
                .executionPath(
                        record.executionPath().isEmpty()
                                ? record.executionPath()
                                : record.executionPath().stream()
                                        .map(step -> cut(step, name))
                                        .toList())
                .parentDeployment(cutIfSet(record.parentDeployment(), name))
                .request(new CallRecord.Request(
                        cut(request.protocol(), name),
                        cut(request.method(), name),
                        cut(request.uri(), uri),
                        request.time(),
                        request.outbound(),
                        request.site()))
                .upstream(upstream.withUri(cutIfSet(upstream.uri(), uri)))
                .build();
    }

    /** Headers that do not fit are left out, and a last header named {@code >>} says how many. */
    private @Nullable List<Header> bound(@Nullable List<Header> collected) {
        if (collected == null) {
            return null;
        }
        List<Header> kept = new ArrayList<>();
        long room = headers;
        for (Header header : collected) {
            Header bounded = new Header(header.name(), cut(header.value(), Math.min(USUAL.text, headers / 2)));
            long size = HEADER_PUNCTUATION + lineBytes(bounded.name()) + lineBytes(bounded.value());
            if (size <= room) {
                kept.add(bounded);
                room -= size;
            }
        }
        if (kept.size() < collected.size()) {
            kept.add(new Header(BodyText.CUT_MARK, (collected.size() - kept.size()) + " more"));
        }
        return Collections.unmodifiableList(kept);
    }

    private static @Nullable String cutIfSet(@Nullable String value, int limit) {
        return value == null ? null : cut(value, limit);
    }

    /**
     * Truncates a text that would take more than {@code limit} bytes in a log line, and marks the cut with {@code >>}.
     */
    public static String cut(String value, int limit) {
        if (value.length() <= limit / LONGEST_ESCAPE) {
            return value;
        }
        int room = limit;
        for (int at = 0; at < value.length(); at++) {
            room -= lineBytes(value.charAt(at));
            if (room < 0) {
                return value.substring(0, Character.isHighSurrogate(value.charAt(at - 1)) ? at - 1 : at)
                        + BodyText.CUT_MARK;
            }
        }
        return value;
    }

    private static long lineBytes(String value) {
        long bytes = 0;
        for (int at = 0; at < value.length(); at++) {
            bytes += lineBytes(value.charAt(at));
        }
        return bytes;
    }

    /** An upper bound on the character's size in a line. */
    private static int lineBytes(char letter) {
        if (letter < ' ' || letter == '\u0085' || letter == '\u2028' || letter == '\u2029') {
            return LONGEST_ESCAPE;
        }
        return letter >= 0x80 ? 3 : letter == '"' || letter == '\\' ? 2 : 1;
    }

    private static long size(@Nullable String... texts) {
        long bytes = 0;
        for (String each : texts) {
            bytes += each == null ? 0 : 2L * each.length();
        }
        return bytes;
    }
}
