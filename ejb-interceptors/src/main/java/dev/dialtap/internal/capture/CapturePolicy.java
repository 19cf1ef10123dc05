package dev.dialtap.internal.capture;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.settings.CaptureSettings;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the settings to requests. Thread-safe. */
public final class CapturePolicy {
    private final CaptureSettings settings;
    private final UriMask uriMask;
    private final HeaderCapture headers;
    private final IdentityResolver identities;

    public CapturePolicy(CaptureSettings settings) {
        this.settings = settings;
        uriMask = new UriMask(settings.maskedParameters());
        headers = new HeaderCapture(settings.headers(), uriMask);
        identities = new IdentityResolver(settings);
    }

    /** Whether such a request gets an entry. */
    public boolean covers(String method, String path) {
        Set<String> methods = settings.methods();
        return (methods == null || methods.contains(method.toUpperCase(Locale.ROOT)))
                && !NameFilter.anyMatches(settings.excludedPaths(), path);
    }

    public boolean collectsBodies() {
        return settings.collectBodies();
    }

    public int maxBodyBytes() {
        return settings.maxBodyBytes();
    }

    public Set<String> securedRoles() {
        return settings.securedRoles();
    }

    public CapturedHeaders headers(RequestHeaders request) {
        return headers.read(request);
    }

    /** The caller that a token and the application describe; with neither, an anonymous one. */
    public Identity identify(@Nullable Map<String, ?> tokenClaims, @Nullable Caller stated) {
        return identities.identify(tokenClaims, stated);
    }

    /** A raw query with its credentials masked. */
    public String maskQuery(String query) {
        return uriMask.query(query);
    }

    /** A URI, or any text meant as one, with its user info and its credential parameters masked. */
    public String maskUri(String uri) {
        return uriMask.uri(uri);
    }
}
