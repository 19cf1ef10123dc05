package dev.dialtap.call;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Caller;
import dev.dialtap.capture.Capture;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.capture.Identity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whom a call is billed to: its token, what the application stated, or the root of its call tree. Not thread-safe. */
final class Attribution {
    private final Capture capture;
    private final Identity anonymous;
    private final HeaderFacts headers;
    private @Nullable Map<String, ?> tokenClaims;
    private @Nullable Caller stated;
    private @Nullable Identity own;
    private @Nullable Ancestry ancestry;
    private boolean rootKnown;
    private @Nullable String owner;
    private boolean secured;

    Attribution(Capture capture, Identity anonymous, HeaderFacts headers) {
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

    void inherit(Ancestry from, boolean rootKnown) {
        ancestry = from;
        this.rootKnown = rootKnown;
        secured |= from.identity().secured();
    }

    void secure() {
        secured = true;
    }

    void owner(String owner) {
        this.owner = owner;
    }

    @Nullable
    String owner() {
        return ancestry != null && ancestry.owner() != null ? ancestry.owner() : owner;
    }

    @Nullable
    Ancestry ancestry() {
        return ancestry;
    }

    boolean isSecured() {
        return secured;
    }

    boolean isKnown() {
        return own != null || rootKnown;
    }

    Identity identity() {
        Identity chosen = ancestry != null && rootKnown ? ancestry.identity() : requireNonNullElse(own, anonymous);
        return chosen.secured() == secured
                ? chosen
                : new Identity(chosen.project(), chosen.userId(), chosen.claimsJson(), secured);
    }

    /** A child has its root's chat and job title, where the root has them, but its own session. */
    HeaderFacts headers() {
        if (ancestry == null) {
            return headers;
        }
        return new HeaderFacts(
                ancestry.chatId().isEmpty() ? headers.chatId() : ancestry.chatId(),
                ancestry.jobTitle().isEmpty() ? headers.jobTitle() : ancestry.jobTitle(),
                headers.sessionId(),
                headers.collected());
    }

    private void identify() {
        boolean wasSecured = secured;
        // If the claims cannot be read, the caller may be a secured one.
        secured = true;
        own = capture.identify(tokenClaims, stated);
        secured = wasSecured || own.secured();
    }
}
