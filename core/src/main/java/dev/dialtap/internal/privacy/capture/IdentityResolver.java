package dev.dialtap.internal.privacy.capture;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.settings.CaptureSettings;
import dev.dialtap.internal.settings.ClaimSettings;
import dev.dialtap.internal.settings.IdentityProvider;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.util.Ids;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a token's claims and what the application stated into the caller that the entry shows. */
final class IdentityResolver {
    private static final Caller NOTHING_STATED = Caller.ofClaims(Map.of());

    private final List<IdentityProvider> providers;
    private final ClaimSettings collected;
    private final FaultReporter faults;
    private final Set<String> providersWarnedOf = ConcurrentHashMap.newKeySet();
    /** Compared ignoring case, so that a wrong case in the setting does not expose a caller's bodies. */
    private final Set<String> securedRoles = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    IdentityResolver(CaptureSettings settings, FaultReporter faults) {
        this.faults = faults;
        // Providers with an issuer pattern are tried before those that match any issuer.
        providers = settings.callers().providers().stream()
                .sorted(Comparator.comparing(provider -> provider.issuer() == null))
                .toList();
        collected = settings.callers().claims();
        securedRoles.addAll(settings.bodies().securedRoles());
    }

    Identity identify(@Nullable Map<String, ?> tokenClaims, @Nullable Caller stated) {
        if (tokenClaims == null && stated == null) {
            return new Identity("", "", collected.collectsAny() ? "{}" : null, false);
        }
        Caller caller = requireNonNullElse(stated, NOTHING_STATED);
        Claims claims = new Claims(tokenClaims == null ? Map.of() : tokenClaims, caller.claims());
        IdentityProvider provider = provider(caller.provider(), claims.string("iss"));
        List<String> roles = roles(provider, claims, caller);
        String claimed = claims.string(provider.paths().project());
        String project = claimed == null || claimed.isEmpty() ? requireNonNullElse(caller.project(), "") : claimed;
        return new Identity(
                project,
                userId(provider, claims),
                collected.collectsAny() ? claimsJson(provider, claims, roles, caller) : null,
                caller.secured() || (!securedRoles.isEmpty() && roles.stream().anyMatch(securedRoles::contains)));
    }

    /**
     * The end user's id, or null if no provider logs users. If the caller's own provider does not log users, as for an
     * API key, the first provider that does is used.
     */
    @Nullable
    String endUserId(@Nullable Map<String, ?> tokenClaims, @Nullable Caller stated, String endUser) {
        Caller caller = requireNonNullElse(stated, NOTHING_STATED);
        Claims claims = new Claims(tokenClaims == null ? Map.of() : tokenClaims, caller.claims());
        return Stream.concat(Stream.of(provider(caller.provider(), claims.string("iss"))), providers.stream())
                .filter(provider -> provider.loggingKey() != null)
                .findFirst()
                .map(provider -> obfuscate(provider, endUser))
                .orElse(null);
    }

    private IdentityProvider provider(@Nullable String name, @Nullable String issuer) {
        if (name != null) {
            Optional<IdentityProvider> named = providers.stream()
                    .filter(provider -> provider.name().equals(name))
                    .findFirst()
                    .or(() -> providers.stream()
                            .filter(provider -> provider.answersTo(name))
                            .findFirst());
            if (named.isPresent()) {
                return named.get();
            }
        }
        for (IdentityProvider provider : providers) {
            Pattern pattern = provider.issuer();
            // A user info response seldom has an issuer, so without one the only configured provider is used.
            if (pattern == null
                    || (issuer == null
                            ? providers.size() == 1
                            : pattern.matcher(issuer).matches())) {
                return provider;
            }
        }
        return IdentityProvider.MICROPROFILE;
    }

    private static List<String> roles(IdentityProvider provider, Claims claims, Caller caller) {
        Set<String> roles = new LinkedHashSet<>();
        Pattern delimiter = provider.paths().rolesDelimiter();
        for (String path : provider.paths().roles()) {
            Object claim = claims.at(path);
            if (claim instanceof Collection<?> items) {
                for (Object item : items) {
                    if (Claims.plain(item) instanceof String role) {
                        roles.add(role);
                    }
                }
            } else if (claim instanceof String text) {
                (delimiter == null ? Stream.of(text) : delimiter.splitAsStream(text))
                        .map(String::strip)
                        .filter(role -> !role.isEmpty())
                        .forEach(roles::add);
            }
        }
        roles.addAll(caller.roles());
        return List.copyOf(roles);
    }

    private String userId(IdentityProvider provider, Claims claims) {
        if (provider.loggingKey() == null || claims.topLevel().isEmpty()) {
            return "";
        }
        String claim = Claims.identifier(claims.topLevel().get(provider.loggingKey()));
        if (claim == null) {
            // Warn here, because a mistyped claim name cannot be detected at startup.
            if (providersWarnedOf.add(provider.name())) {
                faults.log(
                        Level.WARNING,
                        "DialTap leaves user.id empty for callers without the top-level claim " + provider.loggingKey()
                                + ", and has just seen one. If all should have it, check identityProviders."
                                + provider.name() + ".loggingKey, letter case included.");
            }
            return "";
        }
        return obfuscate(provider, claim);
    }

    private static String obfuscate(IdentityProvider provider, String user) {
        return provider.salt() == null ? user : Ids.hash(provider.salt() + user);
    }

    private String claimsJson(IdentityProvider provider, Claims claims, List<String> roles, Caller caller) {
        ClaimsJson json = new ClaimsJson();
        if (collected.fixedSet()) {
            boolean keyHolder = claims.topLevel().isEmpty();
            json.add("user_id", Claims.identifier(claims.at(provider.paths().userId())));
            json.addWhole("roles", roles);
            json.add(
                    "user_display_name",
                    keyHolder
                            ? caller.project()
                            : claims.string(provider.paths().displayName()));
        }
        if (collected.everyClaim()) {
            claims.topLevel().forEach(json::add);
        }
        for (String path : collected.paths()) {
            json.add(path, claims.at(path));
        }
        return json.toJson();
    }
}
