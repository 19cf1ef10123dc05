package dev.dialtap.internal.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.privacy.capture.CapturedHeaders;
import dev.dialtap.internal.privacy.capture.Identity;
import dev.dialtap.internal.record.ParentContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides whom a call is billed to, from its token, the application's statement or the root of its tree. Not thread-safe. */
final class CallerAttribution {
    private final CapturePolicy capture;
    private final Identity anonymous;
    private final CapturedHeaders headers;
    private final CallTags tags = new CallTags();
    private @Nullable Map<String, ?> tokenClaims;
    private @Nullable Caller stated;
    private @Nullable Identity own;
    private @Nullable ParentContext parentContext;
    private boolean rootKnown;
    private @Nullable String owner;
    private boolean secured;

    CallerAttribution(CapturePolicy capture, Identity anonymous, CapturedHeaders headers) {
        this.capture = capture;
        this.anonymous = anonymous;
        this.headers = headers;
    }

    void token(Map<String, ?> claims) {
        tokenClaims = claims;
        identify();
    }

    void state(Caller caller) {
        stated = caller;
        identify();
    }

    void inherit(ParentContext from, boolean rootKnown) {
        parentContext = from;
        this.rootKnown = rootKnown;
        secured |= from.caller().identity().secured();
    }

    /** Copies the caller and the tags from a related call that cannot be this call's parent. */
    void copyCaller(CallerAttribution from) {
        own = from.isKnown() ? from.identity() : own;
        secured |= from.secured;
        tags.copy(from.headers().tags());
    }

    /** Sets a tag. Returns false if the call already has the maximum number of tags. */
    boolean tag(String name, String value) {
        return tags.state(name, value);
    }

    void secure() {
        secured = true;
    }

    void owner(String owner) {
        this.owner = owner;
    }

    @Nullable
    String owner() {
        return parentContext != null && parentContext.caller().owner() != null
                ? parentContext.caller().owner()
                : owner;
    }

    @Nullable
    ParentContext parentContext() {
        return parentContext;
    }

    boolean isSecured() {
        return secured;
    }

    boolean isKnown() {
        return own != null || rootKnown;
    }

    /**
     * The billed identity. A child inherits its parent's end user, and a caller without a project gets {@code
     * analytics.project}.
     */
    Identity identity(@Nullable String endUser) {
        Identity caller = identity();
        String endUserId =
                parentContext == null ? null : parentContext.caller().identity().endUserId();
        if (endUserId == null && endUser != null) {
            endUserId = capture.endUserId(tokenClaims, stated, endUser);
        }
        String project = caller.project().isEmpty() ? capture.owner().project() : caller.project();
        return new Identity(project, caller.userId(), caller.claimsJson(), caller.secured(), endUserId);
    }

    private Identity identity() {
        Identity chosen = parentContext != null && rootKnown
                ? parentContext.caller().identity()
                : requireNonNullElse(own, anonymous);
        return chosen.secured() == secured
                ? chosen
                : new Identity(chosen.project(), chosen.userId(), chosen.claimsJson(), secured);
    }

    /** The headers for the entry. A child inherits its root's chat and job title, if set, but keeps its own session. */
    CapturedHeaders headers() {
        ParentContext.Caller parent = parentContext == null ? null : parentContext.caller();
        Map<String, String> all = tags.over(
                parent == null ? Map.of() : parent.tags(),
                headers.tags(),
                capture.owner().tags());
        CapturedHeaders tagged = headers.with(headers.collected(), all);
        return parent == null ? tagged : tagged.overriddenBy(parent.chatId(), parent.jobTitle(), null);
    }

    private void identify() {
        boolean wasSecured = secured;
        // The call stays secured if reading the claims throws, since the caller may be a secured one.
        secured = true;
        own = capture.identify(tokenClaims, stated);
        secured = wasSecured || own.secured();
    }
}
