package dev.dialtap.sample.auth;

import dev.dialtap.api.Caller;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.Connections;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Refusal;
import dev.dialtap.sample.settings.ApiKey;
import dev.dialtap.sample.settings.GatewaySettings;
import jakarta.json.JsonArray;
import jakarta.json.JsonString;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Lets callers in, and tells DialTap who they are. */
public final class Doorkeeper {
    private final Keys keys;
    private final UserInfo userInfo;

    public Doorkeeper(GatewaySettings settings, Connections connections, InstantSource clock) {
        keys = new Keys(settings.keys());
        userInfo = new UserInfo(settings, connections, clock);
    }

    /** Throws a {@link Refusal} for a stranger, and what {@link TappedCall#joinParent} throws. */
    public Visitor admit(Credentials credentials, TappedCall call) {
        Visitor visitor = identify(credentials, call)
                .orElseThrow(() -> new Refusal(
                        401,
                        "invalid_api_key",
                        "Present a valid key in Api-Key or x-api-key, or a key or token as a bearer value"));
        call.owner(visitor.owner());
        return visitor;
    }

    private Optional<Visitor> identify(Credentials credentials, TappedCall call) {
        if (credentials instanceof Credentials.Token token) {
            // DialTap reads a JWT's claims by itself.
            return Optional.of(new Visitor(owner(token.issuer(), token.subject()), token.groups()));
        }
        if (!(credentials instanceof Credentials.Secret secret)) {
            return Optional.empty();
        }
        Optional<ApiKey> key = keys.find(secret.value());
        if (key.isPresent()) {
            return Optional.of(keyHolder(key.get(), call));
        }
        if (call.joinParent(secret.value())) {
            return Optional.of(new Visitor(call.owner().orElseGet(() -> owner("", secret.value())), Set.of()));
        }
        return secret.bearer()
                ? userInfo.holderOf(secret.value()).map(user -> tokenHolder(user, secret.value(), call))
                : Optional.empty();
    }

    private static Visitor keyHolder(ApiKey key, TappedCall call) {
        call.caller(Caller.ofProject(key.project()).withRoles(key.roles()).withSecured(key.secured()));
        return new Visitor("key:" + key.id(), Set.copyOf(key.roles()));
    }

    private static Visitor tokenHolder(UserInfo.User user, String token, TappedCall call) {
        call.caller(Caller.ofClaims(user.claims()).withProvider(user.provider()));
        Set<String> groups = user.claims().get("groups") instanceof JsonArray listed
                ? listed.stream()
                        .filter(JsonString.class::isInstance)
                        .map(group -> ((JsonString) group).getString())
                        .collect(Collectors.toSet())
                : Set.of();
        return new Visitor(owner(user.provider(), user.claims().getString("sub", token)), groups);
    }

    private static String owner(String issuer, String subject) {
        return "user:" + Digests.hex(JsonText.quote(issuer) + subject);
    }
}
