package dev.dialtap.internal.settings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings of one origin, such as a file. Where layers disagree, the higher ordinal wins. */
record SettingLayer(String name, int ordinal, Set<String> keys, Function<String, @Nullable String> values) {
    static final String FILE_VARIABLE = "AIDIAL_SETTINGS";
    private static final String FILE_SOURCE = "the " + FILE_VARIABLE + " file";
    private static final String OVERRIDES_SOURCE = "an aidial. override";
    /** Above the application's properties file, below the environment. */
    private static final int FILE_ORDINAL = 250;
    /** Above the environment and system properties, below server.xml. */
    private static final int OVERRIDES_ORDINAL = 450;

    private static final Pattern OVERRIDE = Pattern.compile("(?:aidial\\.|AIDIAL_(?!SETTINGS$))(.+)");

    /** A layer that also finds a key under its spelling as an environment variable. */
    static SettingLayer of(String name, int ordinal, Map<String, String> properties) {
        return new SettingLayer(name, ordinal, properties.keySet(), key -> {
            String value = properties.get(key);
            return value != null || properties.isEmpty() ? value : properties.get(KeySpelling.variable(key));
        });
    }

    /** DIAL's two layers in this process: its {@code aidial.} overrides and its settings file. */
    static List<SettingLayer> ofDial() {
        Map<String, String> process = new HashMap<>(System.getenv());
        process.putAll(systemProperties());
        return ofDial(process);
    }

    /** @param process the environment and the system properties */
    static List<SettingLayer> ofDial(Map<String, String> process) {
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
                of(OVERRIDES_SOURCE, OVERRIDES_ORDINAL, Map.copyOf(overrides)),
                of(FILE_SOURCE, FILE_ORDINAL, file.isEmpty() ? Map.of() : SettingsFile.read(file)));
    }

    static boolean isDials(String sourceName) {
        return sourceName.equals(FILE_SOURCE) || sourceName.equals(OVERRIDES_SOURCE);
    }

    static Map<String, String> systemProperties() {
        Map<String, String> copy = new HashMap<>();
        Properties system = System.getProperties();
        system.stringPropertyNames().forEach(name -> copy.put(name, system.getProperty(name, "")));
        return copy;
    }
}
