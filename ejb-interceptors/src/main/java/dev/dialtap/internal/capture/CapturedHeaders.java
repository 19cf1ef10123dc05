package dev.dialtap.internal.capture;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the entry takes from the request's headers.
 *
 * @param chatId empty if not sent
 * @param jobTitle empty if not sent
 * @param collected null where headers are not collected
 */
public record CapturedHeaders(
        String chatId,
        String jobTitle,
        @Nullable String sessionId,
        @Nullable List<Header> collected) {
    public static final CapturedHeaders NONE = new CapturedHeaders("", "", null, null);
}
