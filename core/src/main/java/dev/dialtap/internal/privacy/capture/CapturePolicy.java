package dev.dialtap.internal.privacy.capture;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.settings.CaptureSettings;
import dev.dialtap.internal.settings.OwnerSettings;
import dev.dialtap.internal.settings.PrivacySettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which requests get an entry, and what of their caller, headers and URI the entry shows. Thread-safe. */
public final class CapturePolicy {
    private final CaptureSettings settings;
    private final NameFilter harmlessParameters;
    private final UriMask uriMask;
    private final HeaderCapture headers;
    private final IdentityResolver identities;

    public CapturePolicy(CaptureSettings settings, FaultReporter faults) {
        this.settings = settings;
        harmlessParameters = new NameFilter(settings.privacy().harmlessParameters());
        uriMask = new UriMask(settings.requests().maskedParameters());
        headers = new HeaderCapture(settings.headers(), uriMask);
        identities = new IdentityResolver(settings, faults);
    }

    /** Whether such a request gets an entry. */
    public boolean covers(String method, String path) {
        Set<String> methods = settings.requests().methods();
        return (methods == null || methods.contains(method.toUpperCase(Locale.ROOT)))
                && !NameFilter.anyMatches(settings.requests().excludedPaths(), path);
    }

    public boolean collectsBodies() {
        return settings.bodies().collect();
    }

    public PrivacySettings privacy() {
        return settings.privacy();
    }

    public OwnerSettings owner() {
        return settings.callers().owner();
    }

    public int maxBodyBytes() {
        return settings.bodies().maxBytes();
    }

    public Set<String> securedRoles() {
        return settings.bodies().securedRoles();
    }

    public CapturedHeaders headers(RequestHeaders request) {
        return headers.read(request);
    }

    /**
     * Identifies the caller from a token's claims and what the application stated. With neither, the caller is
     * anonymous.
     */
    public Identity identify(@Nullable Map<String, ?> tokenClaims, @Nullable Caller stated) {
        return identities.identify(tokenClaims, stated);
    }

    /** The end user that this caller's request names, as the entry shows it; null where users are not logged. */
    public @Nullable String endUserId(@Nullable Map<String, ?> tokenClaims, @Nullable Caller stated, String endUser) {
        return identities.endUserId(tokenClaims, stated, endUser);
    }

    /**
     * Masks the credentials in a raw query. If bodies are not collected, it also masks each value that may be content.
     */
    public String maskQuery(String query) {
        String masked = uriMask.query(query);
        return collectsBodies() ? masked : QueryValues.keep(masked, this::isHarmless);
    }

    /**
     * Masks all query values but the harmless ones. It is for a call without bodies, because a query may hold a prompt.
     */
    public String withHarmlessQuery(String uri) {
        return QueryValues.keepInUri(uri, this::isHarmless);
    }

    /** A URI, or any text meant as one, with its user info and its credential parameters masked. */
    public String maskUri(String uri) {
        return uriMask.uri(uri);
    }

    private boolean isHarmless(String name, String value) {
        return harmlessParameters.matches(name) && QueryValues.isPlain(value);
    }
}
