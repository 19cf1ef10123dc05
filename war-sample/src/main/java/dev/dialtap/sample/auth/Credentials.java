package dev.dialtap.sample.auth;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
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

    /** A request with a verified JWT: the credential that goes first, and the key headers, which may be empty. */
    record TokenWithKeys(Credentials first, List<Secret> keys) implements Credentials {}

    /** No credentials. */
    record None() implements Credentials {}

    /** Call it on the request's own thread, which alone knows the principal. */
    static Credentials of(HttpServletRequest request) {
        Secret apiKey = new Secret(header(request, "Api-Key"), false);
        Secret anthropicKey = new Secret(header(request, "x-api-key"), false);
        if (request.getUserPrincipal() instanceof JsonWebToken jwt) {
            Token token = new Token(
                    String.valueOf(jwt.getIssuer()),
                    requireNonNullElse(jwt.getSubject(), jwt.getName()),
                    requireNonNullElse(jwt.getGroups(), Set.of()));
            return new TokenWithKeys(apiKey.value().isEmpty() ? token : apiKey, List.of(apiKey, anthropicKey));
        }
        if (!apiKey.value().isEmpty()) {
            return apiKey;
        }
        String[] authorization = header(request, "Authorization").split("\\s+", 2);
        if (authorization.length == 2 && authorization[0].equalsIgnoreCase("Bearer")) {
            return new Secret(authorization[1], true);
        }
        return anthropicKey.value().isEmpty() ? new None() : anthropicKey;
    }

    private static String header(HttpServletRequest request, String name) {
        return requireNonNullElse(request.getHeader(name), "").strip();
    }
}
