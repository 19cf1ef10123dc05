package dev.dialtap.sample.auth;

import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.LruCache;
import dev.dialtap.sample.http.Sha256;
import dev.dialtap.sample.http.UpstreamClient;
import dev.dialtap.sample.http.UpstreamResponse;
import dev.dialtap.sample.settings.GatewaySettings;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks identity providers who holds an opaque token, and remembers their answers for a while. */
final class UserInfoClient {
    private static final int MAX_TOKENS = 1_000;
    private static final int MAX_ANSWER_BYTES = 32 << 10;
    private static final Duration MAX_DENIAL_AGE = Duration.ofSeconds(10);
    // Matches any token but a JWT. JWTs are left to the container, since a provider would accept one for another
    // audience.
    private static final Pattern OPAQUE = Pattern.compile("(?!eyJ[^.]*\\.[^.]*\\.[^.]*$)[!-~]+");

    private final GatewaySettings.UserInfo settings;
    private final UpstreamClient httpClient;
    private final InstantSource clock;
    private final LruCache<String, CachedLookup> cache = new LruCache<>(MAX_TOKENS);

    /** A token's holder, as a provider describes them. */
    record User(String provider, JsonObject claims) {}

    private record CachedLookup(Optional<User> user, Instant expiry) {}

    UserInfoClient(GatewaySettings settings, UpstreamClient httpClient, InstantSource clock) {
        this.settings = settings.userInfo();
        this.httpClient = httpClient;
        this.clock = clock;
    }

    Optional<User> userOf(String token) {
        if (settings.endpoints().isEmpty() || !OPAQUE.matcher(token).matches()) {
            return Optional.empty();
        }
        String digest = Sha256.hex(token);
        Optional<CachedLookup> known =
                cache.get(digest).filter(lookup -> clock.instant().isBefore(lookup.expiry()));
        if (known.isPresent()) {
            return known.get().user();
        }
        Optional<User> user = askAll(token);
        Duration life = user.isPresent()
                ? settings.cacheTime()
                : Collections.min(List.of(settings.cacheTime(), MAX_DENIAL_AGE));
        cache.put(digest, new CachedLookup(user, clock.instant().plus(life)));
        return user;
    }

    private Optional<User> askAll(String token) {
        boolean allAnswered = true;
        for (Map.Entry<String, URI> provider : settings.endpoints().entrySet()) {
            try {
                Optional<User> user = ask(provider.getKey(), provider.getValue(), token);
                if (user.isPresent()) {
                    return user;
                }
            } catch (IOException e) {
                allAnswered = false;
            }
        }
        if (!allAnswered) {
            throw new GatewayException(
                    ErrorCode.IDENTITY_PROVIDER_UNAVAILABLE, "The token cannot be checked now; try again");
        }
        return Optional.empty();
    }

    private Optional<User> ask(String provider, URI endpoint, String token) throws IOException {
        long start = System.nanoTime();
        HttpRequest request = HttpRequest.newBuilder(endpoint)
                .header("Authorization", "Bearer " + token)
                .header("Accept", "application/json")
                .build();
        try (UpstreamResponse answer = httpClient.send(request, settings.timeout())) {
            if (Set.of(400, 401, 403).contains(answer.status())) {
                return Optional.empty();
            }
            byte[] body = answer.readAll(settings.timeout().minusNanos(System.nanoTime() - start), MAX_ANSWER_BYTES);
            if (answer.status() == 200
                    && JsonText.parse(new ByteArrayInputStream(body)).orElse(null) instanceof JsonObject claims) {
                return Optional.of(new User(provider, claims));
            }
            throw new IOException("The provider's answer is not user info");
        }
    }
}
