package dev.dialtap.sample.auth;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.eclipse.microprofile.jwt.JsonWebToken;

/** What a request presents. As in DIAL, {@code Api-Key} goes before a bearer value, and that before {@code x-api-key}. */
public sealed interface Credentials {
    /** A key or, if it came as a bearer value, perhaps an opaque token. */
    record Secret(String value, boolean bearer) implements Credentials {
        @Override
        public String toString() {
            return "Secret";
        }
    }

    /** A JWT that the container has verified. */
    record Token(String issuer, String subject, Set<String> groups) implements Credentials {}

    /** No credentials. */
    record None() implements Credentials {}

    /** Call it on the request's own thread, which alone knows the principal. */
    static Credentials of(HttpServletRequest request) {
        String apiKey = header(request, "Api-Key");
        if (!apiKey.isEmpty()) {
            return new Secret(apiKey, false);
        }
        if (request.getUserPrincipal() instanceof JsonWebToken token) {
            return new Token(
                    String.valueOf(token.getIssuer()),
                    requireNonNullElse(token.getSubject(), token.getName()),
                    requireNonNullElse(token.getGroups(), Set.of()));
        }
        String[] authorization = header(request, "Authorization").split("\\s+", 2);
        if (authorization.length == 2 && authorization[0].equalsIgnoreCase("Bearer")) {
            return new Secret(authorization[1], true);
        }
        String anthropicKey = header(request, "x-api-key");
        return anthropicKey.isEmpty() ? new None() : new Secret(anthropicKey, false);
    }

    private static String header(HttpServletRequest request, String name) {
        return requireNonNullElse(request.getHeader(name), "").strip();
    }
}
