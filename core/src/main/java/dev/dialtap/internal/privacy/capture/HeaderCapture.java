package dev.dialtap.internal.privacy.capture;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.settings.HeaderSettings;
import dev.dialtap.internal.util.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the chat id, job title, session id, tags and collected headers from a request. */
final class HeaderCapture {
    private static final int MAX_SESSION_CHARS = 256;
    private static final int MAX_VALUE_CHARS = 4096;
    private static final Pattern AUTHORIZATION =
            Pattern.compile("\\s*(bearer|basic)\\s+\\S+\\s*", Pattern.CASE_INSENSITIVE);

    private final HeaderSettings settings;
    private final UriMask uriMask;
    private final NameFilter blocked;
    private final @Nullable NameFilter allowed;
    private final NameFilter masked;

    HeaderCapture(HeaderSettings settings, UriMask uriMask) {
        this.settings = settings;
        this.uriMask = uriMask;
        blocked = new NameFilter(settings.blocked());
        allowed = settings.allowed() == null ? null : new NameFilter(settings.allowed());
        masked = new NameFilter(settings.masked());
    }

    CapturedHeaders read(RequestHeaders request) {
        return new CapturedHeaders(
                cut(requireNonNullElse(request.first("X-CONVERSATION-ID"), "")),
                cut(requireNonNullElse(request.first("X-JOB-TITLE"), "")),
                sessionId(request),
                settings.collect() ? collect(request) : null,
                tags(request));
    }

    private @Nullable String sessionId(RequestHeaders request) {
        for (String name : settings.conversationIdHeaders()) {
            String id = requireNonNullElse(request.first(name), "").strip();
            if (!id.isEmpty() && id.length() <= MAX_SESSION_CHARS) {
                return id;
            }
        }
        return null;
    }

    private Map<String, String> tags(RequestHeaders request) {
        if (settings.tagHeaders().isEmpty()) {
            return Map.of();
        }
        Map<String, String> tags = new TreeMap<>();
        for (HeaderSettings.TagHeader source : settings.tagHeaders()) {
            String value =
                    requireNonNullElse(request.first(source.header()), "").strip();
            if (!value.isEmpty()) {
                tags.putIfAbsent(source.tag(), value);
            }
        }
        return Collections.unmodifiableMap(tags);
    }

    private List<Header> collect(RequestHeaders request) {
        List<Header> collected = new ArrayList<>();
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : request.names()) {
            if ((allowed == null || allowed.matches(name)) && !blocked.matches(name) && seen.add(name)) {
                collected.add(new Header(name, masked.matches(name) ? UriMask.MASK : join(request.values(name))));
            }
        }
        return Collections.unmodifiableList(collected);
    }

    /**
     * Joins a header's values and masks credentials, which any header can carry: Referer in its query, or a proxy's
     * renamed copy of Authorization.
     */
    private String join(List<String> values) {
        StringJoiner joined = new StringJoiner(", ");
        for (String value : values) {
            joined.add(AUTHORIZATION.matcher(value).matches() ? UriMask.MASK : uriMask.uri(value));
        }
        return cut(joined.toString());
    }

    private static String cut(String value) {
        return Texts.cut(value, MAX_VALUE_CHARS, BodyText.CUT_MARK);
    }
}
