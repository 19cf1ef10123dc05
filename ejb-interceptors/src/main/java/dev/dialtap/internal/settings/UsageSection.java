package dev.dialtap.internal.settings;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the prices and the settings of the usage store and of background jobs. */
final class UsageSection {
    private static final String REDIS_URI = "deploymentStats.redisUri";
    private static final Pattern REDIS_SCHEME = Pattern.compile("rediss?(-sentinel)?|redis[-+](socket|ssl|tls)");

    private UsageSection() {}

    static UsageSettings read(SettingsReader reader, @Nullable String defaultNamespace) {
        Optional<String> redisUri = reader.value(REDIS_URI).map(value -> redisUri(value.asSecret()));
        reader.noteIfSet(REDIS_URI, redisUri.map(UsageSection::withoutSecrets));
        if (redisUri.isEmpty()
                && (reader.lookup().hasKeysUnder("redis.singleServerConfig")
                        || reader.lookup().hasKeysUnder("redis.clusterServersConfig"))) {
            reader.warn("DialTap does not read DIAL's redis section, and keeps usage in memory. Set " + REDIS_URI
                    + " to share it between servers.");
        }
        boolean cluster = reader.flag("deploymentStats.redisCluster", false);
        if (cluster && redisUri.isEmpty()) {
            throw reader.value("deploymentStats.redisCluster")
                    .orElseThrow()
                    .refuse("Set " + REDIS_URI + " to a node of the cluster as well.");
        }
        return new UsageSettings(
                prices(reader),
                redisUri.orElse(null),
                cluster,
                reader.millis("deploymentStats.ttlMs", 3_600_000, 1),
                reader.millis("deploymentStats.timeoutMs", 1_000, 1),
                reader.millis("deploymentStats.childWaitMs", 5_000, 0),
                reader.millis("backgroundJob.jobTtlMs", 86_400_000, 1),
                reader.millis("backgroundJob.scanIntervalMs", 600_000, 1),
                JobNamespace.read(reader, defaultNamespace));
    }

    private static String redisUri(SettingValue value) {
        String advice =
                "Write a URI such as redis://:password@host:6379, rediss://host:6380 or redis-sentinel://host:26379#master, with the password percent-encoded.";
        try {
            URI uri = new URI(value.text());
            String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
            String rest = value.text().substring(scheme.length());
            // An @ beyond the authority is a password that holds a bare / ? or #.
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

    private static Function<String, Optional<Price>> prices(SettingsReader reader) {
        Map<String, Price> byName = new HashMap<>();
        Map<String, Price> byVariable = new HashMap<>();
        for (ConfigLookup.Member deployment : reader.lookup().members("pricing")) {
            price(reader, "pricing." + deployment.name() + ".").ifPresent(price -> {
                byName.put(deployment.name(), price);
                if (deployment.loose()) {
                    byVariable.put(KeySpelling.variable(deployment.name()), price);
                }
            });
        }
        return deployment -> Optional.ofNullable(byName.get(deployment))
                .or(() -> byVariable.isEmpty()
                        ? Optional.empty()
                        : Optional.ofNullable(byVariable.get(KeySpelling.variable(deployment))));
    }

    private static Optional<Price> price(SettingsReader reader, String prefix) {
        reader.value(prefix + "unit")
                .filter(unit -> !unit.text().equalsIgnoreCase("token"))
                .ifPresent(unit -> {
                    throw unit.refuse("Only the unit token is priced: give rates per token.");
                });
        Price price = new Price(
                rate(reader, prefix + "prompt"),
                rate(reader, prefix + "completion"),
                rate(reader, prefix + "cacheRead"),
                rate(reader, prefix + "cacheWrite"));
        return price.equals(new Price(null, null, null, null)) ? Optional.empty() : Optional.of(price);
    }

    private static @Nullable BigDecimal rate(SettingsReader reader, String key) {
        SettingValue value = reader.value(key).orElse(null);
        if (value == null) {
            return null;
        }
        BigDecimal rate = value.decimal("0.0000025");
        if (rate.signum() < 0) {
            throw value.refuse("Write a price per token of 0 or more.");
        }
        reader.note(key, rate.stripTrailingZeros().toPlainString());
        return rate;
    }
}
