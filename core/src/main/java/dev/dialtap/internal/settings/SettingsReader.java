package dev.dialtap.internal.settings;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads typed settings, and collects the effective values and the warnings. */
final class SettingsReader {
    static final String HIDDEN = "***";
    private static final String NOT_SET = "not set";
    private static final long MAX_MILLIS = Duration.ofDays(3650).toMillis();
    private static final Pattern GLOB = Pattern.compile("(?<!\\\\)[\\w/-]\\*");

    private final ConfigLookup lookup;
    private final Map<String, String> effective = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();

    SettingsReader(SettingSource source) {
        lookup = new ConfigLookup(source);
    }

    ConfigLookup lookup() {
        return lookup;
    }

    /** The setting's value. An empty one counts as not set, as everywhere in MicroProfile Config. */
    Optional<SettingValue> value(String key) {
        Optional<SettingValue> value = lookup.find(key);
        if (value.isPresent() && value.get().bare().isEmpty()) {
            warn(value.get(), "is empty and counts as not set. An empty list is written [].");
            return Optional.empty();
        }
        return value;
    }

    /** Parses a setting or takes its default, and records the result as the value in force. */
    <T> T get(String key, T fallback, Function<SettingValue, T> parser) {
        return requireNonNull(getOrNull(key, fallback, parser));
    }

    /** As {@link #get}, for a default that may be missing. */
    <T> @Nullable T getOrNull(String key, @Nullable T fallback, Function<SettingValue, T> parser) {
        T parsed = value(key).map(parser).orElse(fallback);
        note(key, parsed);
        return parsed;
    }

    /** Parses a setting that has no default. Null if it is not set. */
    <T> @Nullable T optional(String key, Function<SettingValue, T> parser) {
        return getOrNull(key, null, parser);
    }

    /** Parses a setting, and lists it among the values in force only if it is set, as for a deployment's rates. */
    <T> Optional<T> ifSet(String key, Function<SettingValue, T> parser) {
        Optional<T> parsed = value(key).map(parser);
        parsed.ifPresent(result -> note(key, result));
        return parsed;
    }

    /** Refuses the value of a key that is set, for a conflict with another setting. */
    SettingsException refuse(String key, String advice) {
        return value(key).orElseThrow().refuse(advice);
    }

    boolean flag(String key, boolean fallback) {
        return get(key, fallback, SettingValue::flag);
    }

    int count(String key, int fallback, int max) {
        return (int) whole(key, fallback, 1, max);
    }

    long whole(String key, long fallback, long min, long max) {
        return get(key, fallback, value -> value.whole(min, max));
    }

    Duration millis(String key, long fallback, long min) {
        return Duration.ofMillis(whole(key, fallback, min, MAX_MILLIS));
    }

    List<String> list(String key) {
        return get(key, List.of(), this::items);
    }

    List<String> items(SettingValue value) {
        List<String> items = ListParser.parse(value);
        if (items.contains("")) {
            warn(value, "has a blank entry, which is skipped.");
        }
        return items.stream().filter(item -> !item.isEmpty()).distinct().toList();
    }

    List<Pattern> patterns(String key, List<String> fallback, int flags) {
        List<Pattern> defaults = fallback.stream()
                .map(regex -> Pattern.compile(regex, flags | Pattern.DOTALL))
                .toList();
        return get(key, defaults, value -> patterns(value, flags));
    }

    List<Pattern> patterns(SettingValue value, int flags) {
        List<String> regexes = items(value);
        if (regexes.stream().anyMatch(regex -> GLOB.matcher(regex).find())) {
            warn(
                    value,
                    "holds regular expressions, where * only repeats the character before it. For any text write .* instead.");
        }
        return regexes.stream()
                .map(regex -> value.pattern(regex, flags | Pattern.DOTALL))
                .toList();
    }

    /** Notes the value in force, for the startup line and the status. */
    void note(String key, @Nullable Object value) {
        effective.put(key, value == null ? NOT_SET : PrintableText.ofValue(value));
    }

    void warn(SettingValue value, String problem) {
        warn("DialTap setting " + value + " " + problem);
    }

    /** Warns that an entry of a list is skipped. {@code reason} must read well after the words "which is". */
    void skip(SettingValue list, String entry, String reason) {
        warn(list, "has the entry " + entry + ", which is " + reason + " and is skipped.");
    }

    void warn(String message) {
        warnings.add(message);
    }

    List<String> warnings() {
        return Stream.concat(warnings.stream(), lookup.unknownKeyWarnings().stream())
                .toList();
    }

    Map<String, String> effective() {
        return Collections.unmodifiableMap(new LinkedHashMap<>(effective));
    }
}
