package dev.dialtap.internal.call;

import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.ParentContext;
import dev.dialtap.internal.span.CallSpan;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A call's ids and its place in a call tree. */
final class CallPaths {
    /** The most calls on one path from a root. */
    static final int MAX_DEPTH = 16;

    // Consumers fail on a null in the path.
    private static final String UNNAMED = "";

    private CallPaths() {}

    /** The span's ids or, without an SDK, fresh ones: consumers tell rows apart by them. */
    static CallRecord.Trace ownIds(CallSpan span, CallRecord.@Nullable Trace enclosing) {
        CallSpan.Ids ids = span.ids();
        if (ids != null) {
            return new CallRecord.Trace(ids.traceId(), ids.spanId(), null, null);
        }
        return new CallRecord.Trace(
                enclosing != null ? enclosing.traceId() : randomHex() + randomHex(), randomHex(), null, null);
    }

    static CallRecord.Trace trace(CallRecord.Trace own, @Nullable ParentContext ancestry) {
        return ancestry == null
                ? own
                : new CallRecord.Trace(own.traceId(), own.spanId(), ancestry.parentSpanId(), ancestry.rootTraceId());
    }

    /** Root first. Only recursion within a process gets past the depth limit; then the middle is left out. */
    static List<String> path(@Nullable ParentContext ancestry, @Nullable String deployment) {
        List<String> path = new ArrayList<>(ancestry == null ? List.of() : ancestry.path());
        if (path.size() >= MAX_DEPTH) {
            path.remove(MAX_DEPTH / 2);
        }
        path.add(requireNonNullElse(deployment, UNNAMED));
        return List.copyOf(path);
    }

    static @Nullable String parentDeployment(@Nullable ParentContext ancestry) {
        String parent =
                ancestry == null ? UNNAMED : ancestry.path().get(ancestry.path().size() - 1);
        return parent.equals(UNNAMED) ? null : parent;
    }

    private static String randomHex() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
