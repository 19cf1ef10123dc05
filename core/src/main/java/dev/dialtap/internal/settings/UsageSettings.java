package dev.dialtap.internal.settings;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The usage store and background jobs.
 *
 * @param childWait how long a parent's entry waits for its open children
 */
public record UsageSettings(Store store, Duration recordTtl, Duration childWait, Jobs jobs) {
    private static final String REDIS_URI = "deploymentStats.redisUri";
    private static final Pattern REDIS_SCHEME = Pattern.compile("rediss?(-sentinel)?|redis[-+](socket|ssl|tls)");

    /**
     * Where call trees and jobs are kept.
     *
     * @param redisUri a Lettuce URI; null for the in-memory store
     * @param timeout how long one store operation may take
     */
    public record Store(@Nullable String redisUri, boolean redisCluster, Duration timeout) {
        /** Leaves out the URI, which may hold a password. */
        @Override
        public String toString() {
            return "Store";
        }
    }

    /**
     * How background jobs are kept and looked for.
     *
     * @param namespace keeps this module's jobs in Redis apart from others'; null outside a web module
     */
    public record Jobs(
            Duration ttl, Duration scanInterval, @Nullable String namespace) {}

    static UsageSettings read(SettingsReader reader, @Nullable String defaultNamespace) {
        String redisUri =
                reader.value(REDIS_URI).map(value -> redisUri(value.asSecret())).orElse(null);
        reader.note(REDIS_URI, redisUri == null ? null : withoutSecrets(redisUri));
        if (redisUri == null
                && (reader.lookup().hasKeysUnder("redis.singleServerConfig")
                        || reader.lookup().hasKeysUnder("redis.clusterServersConfig"))) {
            reader.warn("DialTap does not read DIAL's redis section, and keeps usage in memory. Set " + REDIS_URI
                    + " to share it between servers.");
        }
        boolean cluster = reader.flag("deploymentStats.redisCluster", false);
        if (cluster && redisUri == null) {
            throw reader.refuse(
                    "deploymentStats.redisCluster", "Set " + REDIS_URI + " to a node of the cluster as well.");
        }
        return new UsageSettings(
                new Store(redisUri, cluster, reader.millis("deploymentStats.timeoutMs", 1_000, 1)),
                reader.millis("deploymentStats.ttlMs", 3_600_000, 1),
                reader.millis("deploymentStats.childWaitMs", 5_000, 0),
                new Jobs(
                        reader.millis("backgroundJob.jobTtlMs", 86_400_000, 1),
                        reader.millis("backgroundJob.scanIntervalMs", 600_000, 1),
                        reader.getOrNull(
                                "backgroundJob.namespace",
                                defaultNamespace,
                                value -> value.name().toLowerCase(Locale.ROOT))));
    }

    private static String redisUri(SettingValue value) {
        String advice =
                "Write a URI such as redis://:password@host:6379, rediss://host:6380 or redis-sentinel://host:26379#master, with the password percent-encoded.";
        try {
            URI uri = new URI(value.text());
            String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
            String rest = value.text().substring(scheme.length());
            // An @ after the authority means that the password has an unencoded / ? or #.
            boolean whole = uri.getRawAuthority() == null
                    ? scheme.endsWith("socket")
                    : rest.lastIndexOf('@')
                            < "://".length() + uri.getRawAuthority().length();
            if (!REDIS_SCHEME.matcher(scheme).matches() || !whole) {
                throw value.refuse(advice);
            }
            return scheme + rest;
        } catch (URISyntaxException quotesThePassword) {
            throw value.refuse(advice);
        }
    }

    private static String withoutSecrets(String uri) {
        return uri.replaceFirst("//.*@", "//" + SettingsReader.HIDDEN + "@")
                .replaceFirst("\\?[^#]*", "?" + SettingsReader.HIDDEN);
    }
}
