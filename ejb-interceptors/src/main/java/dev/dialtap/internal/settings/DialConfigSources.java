package dev.dialtap.internal.settings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.eclipse.microprofile.config.spi.ConfigSourceProvider;
import org.jspecify.annotations.Nullable;

/** Gives every config of the application DIAL's two sources: its settings file, and its {@code aidial.} overrides. */
public final class DialConfigSources implements ConfigSourceProvider {
    static final String FILE_VARIABLE = "AIDIAL_SETTINGS";
    private static final String FILE_SOURCE = "the " + FILE_VARIABLE + " file";
    private static final String OVERRIDES_SOURCE = "an aidial. override";
    /** Above the application's properties file, below the environment. */
    private static final int FILE_ORDINAL = 250;
    /** Above the environment and system properties, below server.xml. */
    private static final int OVERRIDES_ORDINAL = 450;

    private static final Pattern OVERRIDE = Pattern.compile("(?:aidial\\.|AIDIAL_(?!SETTINGS$))(.+)");

    @Override
    public Iterable<ConfigSource> getConfigSources(ClassLoader application) {
        Map<String, String> process = new HashMap<>(System.getenv());
        Properties system = System.getProperties();
        system.stringPropertyNames().forEach(name -> process.put(name, system.getProperty(name, "")));
        return of(process);
    }

    /** @param process the environment and the system properties */
    static List<ConfigSource> of(Map<String, String> process) {
        Map<String, String> overrides = new HashMap<>();
        process.forEach((name, value) -> {
            Matcher override = OVERRIDE.matcher(name);
            if (override.matches()) {
                overrides.put(override.group(1), value);
            }
        });
        String file = new SettingValue(
                        FILE_VARIABLE, process.getOrDefault(FILE_VARIABLE, ""), "the environment", false, false)
                .bare();
        return List.of(
                new Source(OVERRIDES_SOURCE, OVERRIDES_ORDINAL, Map.copyOf(overrides)),
                new Source(FILE_SOURCE, FILE_ORDINAL, file.isEmpty() ? Map.of() : SettingsFile.read(file)));
    }

    /** A settings file by itself, for a program that is no server. Throws {@link SettingsException}. */
    public static ConfigSource ofFile(String file) {
        return new Source(FILE_SOURCE, FILE_ORDINAL, SettingsFile.read(file));
    }

    static boolean isOneOfThem(String sourceName) {
        return sourceName.equals(FILE_SOURCE) || sourceName.equals(OVERRIDES_SOURCE);
    }

    private record Source(String name, int ordinal, Map<String, String> properties) implements ConfigSource {
        @Override
        public Set<String> getPropertyNames() {
            return properties.keySet();
        }

        @Override
        public @Nullable String getValue(String key) {
            String value = properties.get(key);
            return value != null || properties.isEmpty() ? value : properties.get(KeySpelling.variable(key));
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public int getOrdinal() {
            return ordinal;
        }

        /** Leaves the values out, since some are secrets. */
        @Override
        public String toString() {
            return name;
        }
    }
}
