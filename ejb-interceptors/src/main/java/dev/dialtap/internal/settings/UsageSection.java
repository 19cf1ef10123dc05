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

    static UsageSettings read(SettingsReader reading, @Nullable String defaultNamespace) {
        Optional<String> redisUri = reading.value(REDIS_URI).map(value -> redisUri(value.asSecret()));
        reading.noteIfSet(REDIS_URI, redisUri.map(UsageSection::withoutSecrets));
        if (redisUri.isEmpty()
                && (reading.lookup().hasKeysUnder("redis.singleServerConfig")
                        || reading.lookup().hasKeysUnder("redis.clusterServersConfig"))) {
            reading.warn("DialTap does not read DIAL's redis section, and keeps usage in memory. Set " + REDIS_URI
                    + " to share it between servers.");
        }
        boolean cluster = reading.flag("deploymentStats.redisCluster", false);
        if (cluster && redisUri.isEmpty()) {
            throw reading.value("deploymentStats.redisCluster")
                    .orElseThrow()
                    .refuse("Set " + REDIS_URI + " to a node of the cluster as well.");
        }
        return new UsageSettings(
                prices(reading),
                redisUri.orElse(null),
                cluster,
                reading.millis("deploymentStats.ttlMs", 3_600_000, 1),
                reading.millis("deploymentStats.timeoutMs", 1_000, 1),
                reading.millis("deploymentStats.childWaitMs", 5_000, 0),
                reading.millis("backgroundJob.jobTtlMs", 86_400_000, 1),
                reading.millis("backgroundJob.scanIntervalMs", 600_000, 1),
                JobNamespace.read(reading, defaultNamespace));
    }

    private static String redisUri(SettingValue value) {
        String mend =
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
                throw value.refuse(mend);
            }
            return scheme + rest;
        } catch (URISyntaxException quotesThePassword) {
            throw value.refuse(mend);
        }
    }

    private static String withoutSecrets(String uri) {
        return uri.replaceFirst("//.*@", "//" + SettingsReader.HIDDEN + "@").replaceFirst("\\?[^#]*", "?" + SettingsReader.HIDDEN);
    }

    private static Function<String, Optional<Price>> prices(SettingsReader reading) {
        Map<String, Price> byName = new HashMap<>();
        Map<String, Price> byVariable = new HashMap<>();
        for (ConfigLookup.Member deployment : reading.lookup().members("pricing")) {
            price(reading, "pricing." + deployment.name() + ".").ifPresent(price -> {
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

    private static Optional<Price> price(SettingsReader reading, String prefix) {
        reading.value(prefix + "unit")
                .filter(unit -> !unit.text().equalsIgnoreCase("token"))
                .ifPresent(unit -> {
                    throw unit.refuse("Only the unit token is priced: give rates per token.");
                });
        Price price = new Price(
                rate(reading, prefix + "prompt"),
                rate(reading, prefix + "completion"),
                rate(reading, prefix + "cacheRead"),
                rate(reading, prefix + "cacheWrite"));
        return price.equals(new Price(null, null, null, null)) ? Optional.empty() : Optional.of(price);
    }

    private static @Nullable BigDecimal rate(SettingsReader reading, String key) {
        SettingValue value = reading.value(key).orElse(null);
        if (value == null) {
            return null;
        }
        BigDecimal rate = value.decimal("0.0000025");
        if (rate.signum() < 0) {
            throw value.refuse("Write a price per token of 0 or more.");
        }
        reading.note(key, rate.stripTrailingZeros().toPlainString());
        return rate;
    }
}
