package dev.dialtap.internal.privacy.capture;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the entry takes from the request's headers.
 *
 * @param chatId empty if not sent
 * @param jobTitle empty if not sent
 * @param collected null where headers are not collected
 * @param tags by name. In a finished record they also include the parent's and the application's tags
 */
public record CapturedHeaders(
        String chatId,
        String jobTitle,
        @Nullable String sessionId,
        @Nullable List<Header> collected,
        Map<String, String> tags) {
    public static final CapturedHeaders NONE = new CapturedHeaders("", "", null, null);

    public CapturedHeaders(
            String chatId, String jobTitle, @Nullable String sessionId, @Nullable List<Header> collected) {
        this(chatId, jobTitle, sessionId, collected, Map.of());
    }

    /** A copy in which each of these values replaces the header's, unless it is empty or null. */
    public CapturedHeaders overriddenBy(String chat, String job, @Nullable String session) {
        return new CapturedHeaders(
                chat.isEmpty() ? chatId : chat,
                job.isEmpty() ? jobTitle : job,
                session == null ? sessionId : session,
                collected,
                tags);
    }

    public CapturedHeaders with(@Nullable List<Header> newCollected, Map<String, String> newTags) {
        return new CapturedHeaders(chatId, jobTitle, sessionId, newCollected, newTags);
    }
}
