package dev.dialtap.api;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a call, as far as the application knows. It adds to what DialTap reads from a MicroProfile JWT.
 *
 * @param project the project to bill, unless the claims name one
 * @param roles roles beside those in the claims
 * @param secured whether the caller's bodies must stay out of every output
 * @param claims a user info response or a token's claims, as plain Java or JSON-P values; empty for an API key
 * @param provider the {@code identityProviders.<name>} that says how to read the claims; null to choose by issuer
 */
public record Caller(
        @Nullable String project,
        List<String> roles,
        boolean secured,
        Map<String, ?> claims,
        @Nullable String provider) {

    /** Copies the roles and the claims. */
    public Caller {
        roles = List.copyOf(roles);
        claims = Collections.unmodifiableMap(new LinkedHashMap<>(claims));
    }

    /** The holder of a project's API key. */
    public static Caller ofProject(String project) {
        return new Caller(project, List.of(), false, Map.of(), null);
    }

    /** A user whom these claims describe. */
    public static Caller ofClaims(Map<String, ?> claims) {
        return new Caller(null, List.of(), false, claims, null);
    }

    /** This caller with the given roles. */
    public Caller withRoles(Collection<String> roles) {
        return new Caller(project, List.copyOf(roles), secured, claims, provider);
    }

    /** This caller, secured or not. */
    public Caller withSecured(boolean secured) {
        return new Caller(project, roles, secured, claims, provider);
    }

    /** This caller, with claims that came from the named identity provider. */
    public Caller withProvider(String provider) {
        return new Caller(project, roles, secured, claims, provider);
    }

    /** Leaves the claims out, since they are personal data. */
    @Override
    public String toString() {
        return "Caller[project=" + project + ", roles=" + roles + ", secured=" + secured + "]";
    }
}
