package dev.dialtap.internal.settings;

import dev.dialtap.internal.settings.IdentityProvider.ClaimPaths;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys of one identity provider. */
final class ProviderSection {
    private static final String SECTION = "identityProviders";
    private static final List<String> READ = List.of(
            "issuerPattern",
            "loggingKey",
            "loggingSalt",
            "obfuscateUserEmail",
            "rolePath",
            "rolesDelimiter",
            "projectPath",
            "userDisplayName",
            "userIdPath");
    /**
     * Keys that are accepted but not used here: DIAL's for verifying tokens, and {@code userInfoEndpoint} for the
     * sample.
     */
    private static final List<String> UNUSED = List.of(
            "jwksUrl",
            "audience",
            "disableJwtVerification",
            "userInfoEndpoint",
            "positiveCacheExpirationMs",
            "negativeCacheExpirationMs");

    private final SettingsReader reader;
    private final String name;
    private final String prefix;

    private ProviderSection(SettingsReader reader, String name) {
        this.reader = reader;
        this.name = name;
        prefix = SECTION + "." + name + ".";
    }

    static List<IdentityProvider> read(SettingsReader reader) {
        return reader.lookup().members(SECTION).stream()
                .map(member -> new ProviderSection(reader, member.name()))
                .filter(ProviderSection::hasKnownKey)
                .map(ProviderSection::provider)
                .toList();
    }

    /** Whether any known key is set. It looks up all of them, so that none is later reported as unknown. */
    private boolean hasKnownKey() {
        return !Stream.concat(READ.stream(), UNUSED.stream())
                .flatMap(key -> reader.lookup().find(prefix + key).stream())
                .toList()
                .isEmpty();
    }

    private IdentityProvider provider() {
        warnOfVerification("jwksUrl", "mp.jwt.verify.publickey.location");
        warnOfVerification("audience", "mp.jwt.verify.audiences");
        reader.value(prefix + "disableJwtVerification")
                .filter(SettingValue::flag)
                .ifPresent(
                        value -> reader.warn(
                                value,
                                "has no effect: MicroProfile JWT verifies every token, with mp.jwt.verify.publickey.location."));
        Pattern issuer = reader.optional(prefix + "issuerPattern", value -> value.pattern(value.text(), 0));
        Optional<SettingValue> loggingKey = reader.value(prefix + "loggingKey");
        String loggingClaim = loggingKey.map(ProviderSection::path).orElse(null);
        reader.note(prefix + "loggingKey", loggingClaim);
        return new IdentityProvider(name, issuer, loggingClaim, salt(loggingKey), claimPaths());
    }

    private ClaimPaths claimPaths() {
        ClaimPaths defaults = IdentityProvider.MICROPROFILE.paths();
        return new ClaimPaths(
                reader.get(prefix + "rolePath", defaults.roles(), this::paths),
                delimiter(prefix + "rolesDelimiter"),
                reader.optional(prefix + "projectPath", ProviderSection::path),
                reader.optional(prefix + "userDisplayName", ProviderSection::path),
                reader.get(prefix + "userIdPath", defaults.userId(), ProviderSection::path));
    }

    private void warnOfVerification(String key, String replacement) {
        reader.lookup()
                .find(prefix + key)
                .ifPresent(value -> reader.warn(
                        value.asSecret(),
                        "has no effect: MicroProfile JWT verifies tokens. Set " + replacement + " instead."));
    }

    private @Nullable String salt(Optional<SettingValue> loggingKey) {
        Optional<SettingValue> salt = reader.value(prefix + "loggingSalt").map(SettingValue::asSecret);
        reader.note(prefix + "loggingSalt", salt.isPresent() ? SettingsReader.HIDDEN : null);
        if (loggingKey.isPresent() && salt.isEmpty()) {
            throw loggingKey.get().refuse("Set " + PrintableText.of(prefix) + "loggingSalt as well.");
        }
        if (loggingKey.isEmpty() && salt.isPresent()) {
            reader.warn(
                    salt.get(),
                    "has no effect, and user.id stays empty, until " + PrintableText.of(prefix) + "loggingKey is set.");
        }
        if (salt.isPresent()
                && !salt.get().exact()
                && !salt.get().raw().equals(salt.get().text())) {
            throw salt.get()
                    .refuse(
                            "The salt has spaces or quotes around it, which would change every user.id. Remove them or, if they belong to it, set it in the AIDIAL_SETTINGS file.");
        }
        return reader.flag(prefix + "obfuscateUserEmail", true)
                ? salt.map(SettingValue::raw).orElse(null)
                : null;
    }

    /** The roles' delimiter. A space is a usual one, so a value that is blank after trimming means white space. */
    private @Nullable Pattern delimiter(String key) {
        SettingValue value = reader.lookup().find(key).orElse(null);
        Pattern delimiter = null;
        if (value != null && !value.raw().isEmpty()) {
            String regex = value.exact() ? value.raw() : value.text();
            delimiter = value.pattern(regex.isEmpty() ? "\\s" : regex, 0);
        }
        reader.note(key, delimiter);
        return delimiter;
    }

    private static String path(SettingValue value) {
        return checked(value, value.text());
    }

    private List<String> paths(SettingValue value) {
        return reader.items(value).stream().map(path -> checked(value, path)).toList();
    }

    private static String checked(SettingValue value, String path) {
        if (!ClaimSettings.isClaimPath(path) || path.startsWith("[") || path.contains(",")) {
            throw value.refuse("Write a dot-separated claim name, such as realm_access.roles.");
        }
        return path;
    }
}
