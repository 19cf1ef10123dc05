package dev.dialtap.api;

import org.jspecify.annotations.Nullable;

/**
 * A call to the Responses API that the vendor answered at once and finishes later.
 *
 * @param responseId the id to fetch it by
 * @param deployment the deployment that runs it
 * @param owner what the creating call stated as {@link TappedCall#owner(String)}
 */
public record BackgroundJob(
        String responseId,
        @Nullable String deployment,
        @Nullable String owner) {}
