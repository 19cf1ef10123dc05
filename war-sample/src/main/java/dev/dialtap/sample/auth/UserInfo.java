package dev.dialtap.sample.auth;

import dev.dialtap.sample.http.Answer;
import dev.dialtap.sample.http.Connections;
import dev.dialtap.sample.http.JsonText;
import dev.dialtap.sample.http.Recent;
import dev.dialtap.sample.http.Refusal;
import dev.dialtap.sample.settings.GatewaySettings;
import dev.dialtap.sample.settings.UserInfoProvider;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks identity providers who holds an opaque token, and remembers their answers for a while. */
final class UserInfo {
    private static final int MOST_TOKENS = 1_000;
    private static final int LARGEST_ANSWER = 32 << 10;
    private static final Duration LONGEST_DENIAL = Duration.ofSeconds(10);
    // A JWT is the container's to judge: a provider would accept one that was meant for another audience.
    private static final Pattern OPAQUE = Pattern.compile("(?!eyJ[^.]*\\.[^.]*\\.[^.]*$)[!-~]+");

    private final GatewaySettings settings;
    private final Connections connections;
    private final InstantSource clock;
    private final Recent<String, Verdict> verdicts = new Recent<>(MOST_TOKENS);

    /** A token's holder, as a provider describes them. */
    record User(String provider, JsonObject claims) {}

    private record Verdict(Optional<User> user, Instant expiry) {}

    UserInfo(GatewaySettings settings, Connections connections, InstantSource clock) {
        this.settings = settings;
        this.connections = connections;
        this.clock = clock;
    }

    Optional<User> holderOf(String token) {
        if (settings.providers().isEmpty() || !OPAQUE.matcher(token).matches()) {
            return Optional.empty();
        }
        String digest = Digests.hex(token);
        Optional<Verdict> known =
                verdicts.get(digest).filter(verdict -> clock.instant().isBefore(verdict.expiry()));
        if (known.isPresent()) {
            return known.get().user();
        }
        Optional<User> user = askAll(token);
        Duration life = user.isPresent()
                ? settings.userInfoCache()
                : Collections.min(List.of(settings.userInfoCache(), LONGEST_DENIAL));
        verdicts.put(digest, new Verdict(user, clock.instant().plus(life)));
        return user;
    }

    private Optional<User> askAll(String token) {
        boolean allAnswered = true;
        for (UserInfoProvider provider : settings.providers()) {
            try {
                Optional<User> user = ask(provider, token);
                if (user.isPresent()) {
                    return user;
                }
            } catch (IOException e) {
                allAnswered = false;
            }
        }
        if (!allAnswered) {
            throw new Refusal(503, "identity_provider_unavailable", "The token cannot be checked now; try again");
        }
        return Optional.empty();
    }

    private Optional<User> ask(UserInfoProvider provider, String token) throws IOException {
        long began = System.nanoTime();
        HttpRequest request = HttpRequest.newBuilder(provider.endpoint())
                .header("Authorization", "Bearer " + token)
                .header("Accept", "application/json")
                .timeout(settings.userInfoTimeout())
                .build();
        try (Answer answer = connections.send(request)) {
            if (Set.of(400, 401, 403).contains(answer.status())) {
                return Optional.empty();
            }
            byte[] body =
                    answer.readAll(settings.userInfoTimeout().minusNanos(System.nanoTime() - began), LARGEST_ANSWER);
            if (answer.status() == 200
                    && JsonText.parse(new ByteArrayInputStream(body)).orElse(null) instanceof JsonObject claims) {
                return Optional.of(new User(provider.name(), claims));
            }
            throw new IOException("The provider's answer is not user info");
        }
    }
}
