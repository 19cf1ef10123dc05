package dev.dialtap.internal.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The default project and tags of a web module's calls, and the application and server that their entries name.
 *
 * @param project empty if not set
 * @param site null outside a server
 */
public record OwnerSettings(
        String project, Map<String, String> tags, @Nullable Site site) {
    private static final String TAGS = "analytics.tags";

    static OwnerSettings read(SettingsReader reader, @Nullable Site detected) {
        String project = reader.optional("analytics.project", SettingValue::name);
        Map<String, String> tags =
                reader.value(TAGS).map(value -> tags(reader, value)).orElse(Map.of());
        reader.note(TAGS, tags.entrySet());
        String application = reader.getOrNull(
                "analytics.application", detected == null ? null : detected.application(), SettingValue::name);
        String server =
                reader.getOrNull("analytics.server", detected == null ? null : detected.server(), SettingValue::name);
        Site site = new Site(requireNonNullElse(application, ""), requireNonNullElse(server, ""));
        return new OwnerSettings(
                requireNonNullElse(project, ""), tags, application == null && server == null ? null : site);
    }

    private static Map<String, String> tags(SettingsReader reader, SettingValue value) {
        Map<String, String> tags = new TreeMap<>();
        for (String pair : reader.items(value.withTightPairs())) {
            int equals = pair.indexOf('=');
            String name = equals < 0 ? null : TagName.normalize(pair.substring(0, equals));
            if (name == null || equals == pair.length() - 1) {
                throw value.refuse("Write name=value pairs, such as cost_centre=4711,env=prod. " + TagName.RULE);
            }
            if (tags.put(name, pair.substring(equals + 1)) != null) {
                throw value.refuse("Give the tag " + name + " one value.");
            }
        }
        if (tags.size() > TagName.MAX_TAGS) {
            throw value.refuse("List at most " + TagName.MAX_TAGS + " tags.");
        }
        return Collections.unmodifiableMap(tags);
    }
}
