package dev.dialtap.internal.settings;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the claims of one issuer are read.
 *
 * @param issuer null to match every issuer
 * @param loggingKey the claim that {@code user.id} is made from; null to leave that empty
 * @param salt put before that claim when it is hashed; null to write the claim unhashed
 */
public record IdentityProvider(
        String name,
        @Nullable Pattern issuer,
        @Nullable String loggingKey,
        @Nullable String salt,
        ClaimPaths paths) {
    /** Where in a token the provider puts each fact about its user, as dot-separated claim names. */
    public record ClaimPaths(
            List<String> roles,
            @Nullable Pattern rolesDelimiter,
            @Nullable String project,
            @Nullable String displayName,
            String userId) {}

    /** The provider for tokens that no configured provider matches. */
    public static final IdentityProvider MICROPROFILE =
            new IdentityProvider("", null, null, null, new ClaimPaths(List.of("groups"), null, null, "name", "sub"));

    /** Whether the other name equals this provider's when both are spelled as environment variables. */
    public boolean answersTo(String other) {
        return KeySpelling.variable(name).equals(KeySpelling.variable(other));
    }

    /** Leaves out the salt, which is a secret. */
    @Override
    public String toString() {
        return "IdentityProvider[" + name + "]";
    }
}
