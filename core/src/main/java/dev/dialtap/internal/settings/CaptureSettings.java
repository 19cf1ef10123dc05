package dev.dialtap.internal.settings;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which calls get an entry, and what is taken from them. */
public record CaptureSettings(
        Requests requests,
        Bodies bodies,
        HeaderSettings headers,
        Callers callers,
        PrivacySettings privacy,
        OutboundSettings outbound) {
    private static final Set<String> USUAL_METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE");
    private static final List<String> MASKED_PARAMETERS = List.of(
            "(.*[-_.])?(key|auth|sig|jwt|pwd)",
            ".*(apikey|accesskey|token|secret|password|passwd|signature|credential|authorization|assertion)",
            "code",
            "jsessionid");
    private static final int MEBIBYTE = 1 << 20;

    /**
     * The inbound requests that get an entry.
     *
     * @param methods in upper case; null for every method
     * @param maskedParameters the query and path parameters whose values are credentials
     */
    public record Requests(
            @Nullable Set<String> methods, List<Pattern> excludedPaths, List<Pattern> maskedParameters) {}

    /**
     * Whether bodies are kept, and how much of each.
     *
     * @param securedRoles callers with one of these roles never have their bodies kept
     */
    public record Bodies(boolean collect, int maxBytes, Set<String> securedRoles) {}

    /** How a caller is identified. */
    public record Callers(ClaimSettings claims, List<IdentityProvider> providers, OwnerSettings owner) {}

    static CaptureSettings read(SettingsReader reader, @Nullable Site site) {
        List<String> methods = reader.optional("analytics.methods", value -> methods(reader, value));
        return new CaptureSettings(
                new Requests(
                        methods == null ? null : Set.copyOf(methods),
                        reader.patterns("analytics.excludePaths", List.of(), 0),
                        reader.patterns(
                                "analytics.maskedQueryParameters", MASKED_PARAMETERS, Pattern.CASE_INSENSITIVE)),
                new Bodies(
                        reader.flag("analytics.collectBodies", true),
                        reader.count("analytics.maxBodyBytes", 4 * MEBIBYTE, 256 * MEBIBYTE),
                        Set.copyOf(reader.list("analytics.securedRoles"))),
                HeaderSettings.read(reader),
                new Callers(ClaimSettings.read(reader), ProviderSection.read(reader), OwnerSettings.read(reader, site)),
                PrivacySettings.read(reader),
                OutboundSettings.read(reader));
    }

    private static List<String> methods(SettingsReader reader, SettingValue value) {
        List<String> methods = reader.items(value).stream()
                .map(method -> method.toUpperCase(Locale.ROOT))
                .toList();
        if (methods.isEmpty() || !USUAL_METHODS.containsAll(methods)) {
            throw value.refuse("List one or more of " + new TreeSet<>(USUAL_METHODS)
                    + ", or leave the setting out for every method.");
        }
        return methods;
    }
}
