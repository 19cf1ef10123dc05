package dev.dialtap.sample.settings;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.Config;

/** All of the gateway's settings; docs/sample.md explains each. */
public record GatewaySettings(
        List<Deployment> deployments,
        List<ApiKey> keys,
        UserInfo userInfo,
        Timeouts timeouts,
        Limits limits,
        Duration echoDelay) {
    /** The part of a {@code pricing.<name>.} key after the name: an optional date, the setting, and a decision tree's test. */
    private static final String PRICE_KEY = "(?:from[._][\\d_-]+[._])?([a-z][a-z0-9]*)(?:[._]test[._]field)?";

    /** The identity providers that can say who holds an opaque token, by name and in order. */
    public record UserInfo(Map<String, URI> endpoints, Duration timeout, Duration cacheTime) {}

    public record Timeouts(Duration connect, Duration silence, Duration upload, Duration drain, Duration stop) {}

    public record Limits(int requestBytes, int openCalls, int inspectorEntries) {}

    /** Throws an {@link IllegalArgumentException} that names every bad setting and its fix. */
    public static GatewaySettings read(Config source, Consumer<String> warnings) {
        GatewayConfig config = new GatewayConfig(source);
        Map<String, URI> providers = new TreeMap<>();
        for (String name : config.groups("identityProviders.", "userInfoEndpoint")) {
            config.url("identityProviders." + name + ".userInfoEndpoint").ifPresent(url -> providers.put(name, url));
        }
        GatewaySettings settings = new GatewaySettings(
                deployments(config),
                keys(config, warnings),
                new UserInfo(
                        providers,
                        config.millis("gateway.userInfoTimeoutMs", 1, 5_000),
                        config.millis("gateway.userInfoCacheMs", 0, 60_000)),
                new Timeouts(
                        config.millis("gateway.connectTimeoutMs", 1, 10_000),
                        config.millis("gateway.silenceTimeoutMs", 1, 900_000),
                        config.millis("gateway.uploadTimeoutMs", 1, 300_000),
                        config.millis("gateway.drainMs", 0, Integer.MAX_VALUE),
                        config.millis("gateway.stopTimeoutMs", 0, 20_000)),
                new Limits(
                        config.number("gateway.maxRequestBytes", 1, 64 << 20),
                        config.number("gateway.maxOpenCalls", 1, 1_000),
                        config.number("gateway.inspectorEntries", 0, 500)),
                config.millis("gateway.echoDelayMs", 0, 15));
        // An unknown member of an API key is an error, because a mistyped "secured" would put bodies in the log.
        Consumer<String> errors = config.errors::add;
        config.unknownKeys()
                .forEach(
                        key -> (key.startsWith("gateway.keys.") ? errors : warnings).accept(key + " is not a setting"));
        if (!config.errors.isEmpty()) {
            throw new IllegalArgumentException("The gateway cannot start: " + String.join(". ", config.errors));
        }
        return settings;
    }

    private static List<Deployment> deployments(GatewayConfig config) {
        List<Deployment> deployments = new ArrayList<>();
        for (String name :
                config.groups("gateway.deployments.", "endpoint|apiKey|model|type|includeUsage|markOwner|sharedIds")) {
            String prefix = "gateway.deployments." + name;
            // Pin the model if the rates are fixed, or a caller could get any model at this deployment's rates.
            Optional<String> model = config.text(prefix + ".model")
                    .or(() -> Optional.of(name).filter(own -> hasFixedRates(config, own)))
                    .filter(text -> !text.equals("*"));
            Deployment.Policy policy = new Deployment.Policy(
                    config.parse(
                                    prefix + ".type",
                                    "model or application",
                                    text -> Deployment.Type.valueOf(text.toUpperCase(Locale.ROOT)))
                            .orElse(Deployment.Type.MODEL),
                    model.orElse(null),
                    config.flag(prefix + ".includeUsage", true),
                    config.flag(prefix + ".markOwner", true),
                    config.list(prefix + ".sharedIds"));
            String apiKey = config.secret(prefix + ".apiKey").orElse(null);
            if (config.text(prefix + ".endpoint").isEmpty()) {
                config.errors.add(prefix + ".endpoint is missing; set it to the upstream's base URL");
            }
            config.url(prefix + ".endpoint")
                    .ifPresent(url -> deployments.add(new Deployment(name, url, apiKey, policy)));
        }
        return List.copyOf(deployments);
    }

    /** Whether the deployment has fixed rates, whichever model answers. Multipliers and discounts do not count. */
    private static boolean hasFixedRates(GatewayConfig config, String deployment) {
        return config.keys("pricing." + deployment + ".", PRICE_KEY)
                .filter(key -> !key.group(1).matches("(?i).*multiplier|discount|relays|unit|longContextTokens"))
                .anyMatch(key -> config.text(key.group())
                        .filter(value -> !key.group(1).equalsIgnoreCase("catalog") || value.contains("/"))
                        .isPresent());
    }

    private static List<ApiKey> keys(GatewayConfig config, Consumer<String> warnings) {
        Map<String, ApiKey> bySecret = new LinkedHashMap<>();
        for (String id : config.groups("gateway.keys.", "key|project|roles|secured|storedIds")) {
            String prefix = "gateway.keys." + id;
            ApiKey key = new ApiKey(
                    id,
                    config.secret(prefix + ".key").orElse(""),
                    config.text(prefix + ".project").orElse(""),
                    config.list(prefix + ".roles"),
                    config.flag(prefix + ".secured", false),
                    config.list(prefix + ".storedIds"));
            if (config.keys(prefix + ".key", "").findAny().isEmpty()
                    && key.secret().isEmpty()) {
                config.errors.add(prefix + ".key is missing; set it to the secret that its holder presents");
            } else if (config.text(prefix + ".key").isEmpty()) {
                warnings.accept(prefix + ".key is empty, so that key is switched off");
            } else if (bySecret.putIfAbsent(key.secret(), key) != null) {
                config.errors.add(prefix + ".key equals gateway.keys."
                        + requireNonNull(bySecret.get(key.secret())).id() + ".key; give each its own");
            } else if (key.secret().matches("eyJ.*\\..*")) {
                warnings.accept(prefix + ".key looks like a JWT, so Liberty may log it; choose another key");
            }
        }
        return List.copyOf(bySecret.values());
    }
}
