package dev.dialtap.sample.auth;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jspecify.annotations.Nullable;

/**
 * The credentials that a request presents. A missing header is an empty string.
 *
 * @param jwt the bearer value, if the container has verified it as a JWT
 */
public record Credentials(
        String apiKey,
        String bearer,
        String anthropicKey,
        @Nullable Jwt jwt) {
    record Jwt(String issuer, String subject, Set<String> groups) {}

    /** Reads the credentials. Call this on the request's own thread, the only one that knows the principal. */
    public static Credentials of(HttpServletRequest request) {
        String[] authorization = header(request, "Authorization").split("\\s+", 2);
        Jwt jwt = request.getUserPrincipal() instanceof JsonWebToken token
                ? new Jwt(
                        String.valueOf(token.getIssuer()),
                        requireNonNullElse(token.getSubject(), token.getName()),
                        requireNonNullElse(token.getGroups(), Set.of()))
                : null;
        boolean isBearer = authorization.length == 2 && authorization[0].equalsIgnoreCase("Bearer");
        return new Credentials(
                header(request, "Api-Key"), isBearer ? authorization[1] : "", header(request, "x-api-key"), jwt);
    }

    @Override
    public String toString() {
        return "Credentials";
    }

    private static String header(HttpServletRequest request, String name) {
        return requireNonNullElse(request.getHeader(name), "").strip();
    }
}
