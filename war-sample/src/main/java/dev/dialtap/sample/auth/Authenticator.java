package dev.dialtap.sample.auth;

import dev.dialtap.api.Caller;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Sha256;
import dev.dialtap.sample.http.UpstreamClient;
import dev.dialtap.sample.settings.ApiKey;
import dev.dialtap.sample.settings.GatewaySettings;
import jakarta.json.JsonArray;
import jakarta.json.JsonString;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Authenticates callers, and tells DialTap who they are. */
public final class Authenticator {
    // Keys are looked up by their digests, so that a lookup's timing reveals nothing about a key.
    private final Map<String, ApiKey> keys = new HashMap<>();
    private final UserInfoClient userInfo;

    public Authenticator(GatewaySettings settings, UpstreamClient httpClient, InstantSource clock) {
        settings.keys().forEach(key -> keys.put(Sha256.hex(key.secret()), key));
        userInfo = new UserInfoClient(settings, httpClient, clock);
    }

    /** Throws a {@link GatewayException} for an unknown caller, and what {@link TappedCall#joinParent} throws. */
    public AuthenticatedCaller authenticate(Credentials credentials, TappedCall call) {
        AuthenticatedCaller caller = identify(credentials, call)
                .orElseThrow(() -> new GatewayException(
                        ErrorCode.INVALID_API_KEY,
                        "Present a valid key in Api-Key or x-api-key, or a key or token as a bearer value"));
        call.owner(caller.owner());
        return caller;
    }

    /**
     * Finds the caller. As in DIAL, the order of precedence is {@code Api-Key}, a bearer value, then {@code x-api-key}.
     */
    private Optional<AuthenticatedCaller> identify(Credentials sent, TappedCall call) {
        Credentials.Jwt jwt = sent.jwt();
        // Reject a JWT together with a key: DialTap has already recorded the JWT's user, and would bill them under the
        // key's project.
        if (jwt != null
                && Stream.of(sent.apiKey(), sent.anthropicKey())
                        .map(Sha256::hex)
                        .anyMatch(keys::containsKey)) {
            throw new GatewayException(
                    ErrorCode.CONFLICTING_CREDENTIALS, "Present a project's key or a user's JWT, not both");
        }
        if (!sent.apiKey().isEmpty()) {
            return byKey(sent.apiKey(), call);
        }
        if (jwt != null) {
            return Optional.of(new AuthenticatedCaller(owner(jwt.issuer(), jwt.subject()), jwt.groups()));
        }
        if (!sent.bearer().isEmpty()) {
            return byKey(sent.bearer(), call)
                    .or(() -> userInfo.userOf(sent.bearer()).map(user -> tokenHolder(user, sent.bearer(), call)));
        }
        return sent.anthropicKey().isEmpty() ? Optional.empty() : byKey(sent.anthropicKey(), call);
    }

    /** Takes a project's key, or the per-call key of a parent call. */
    private Optional<AuthenticatedCaller> byKey(String secret, TappedCall call) {
        ApiKey key = keys.get(Sha256.hex(secret));
        if (key != null) {
            call.caller(Caller.ofProject(key.project()).withRoles(key.roles()).withSecured(key.secured()));
            return Optional.of(new AuthenticatedCaller(key.owner(), Set.copyOf(key.roles())));
        }
        return call.joinParent(secret)
                ? Optional.of(new AuthenticatedCaller(call.owner().orElseGet(() -> owner("", secret)), Set.of()))
                : Optional.empty();
    }

    private static AuthenticatedCaller tokenHolder(UserInfoClient.User user, String token, TappedCall call) {
        call.caller(Caller.ofClaims(user.claims()).withProvider(user.provider()));
        Set<String> groups = user.claims().get("groups") instanceof JsonArray listed
                ? listed.stream()
                        .filter(JsonString.class::isInstance)
                        .map(group -> ((JsonString) group).getString())
                        .collect(Collectors.toSet())
                : Set.of();
        return new AuthenticatedCaller(owner(user.provider(), user.claims().getString("sub", token)), groups);
    }

    private static String owner(String issuer, String subject) {
        return "user:" + Sha256.hex(JsonText.quote(issuer) + subject);
    }
}
