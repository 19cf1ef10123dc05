package dev.dialtap.internal.settings;

import java.util.List;
import java.util.Set;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.eclipse.microprofile.config.spi.ConfigSourceProvider;
import org.jspecify.annotations.Nullable;

/**
 * Adds DIAL's two sources to the application's MicroProfile Config: its settings file and its {@code aidial.}
 * overrides.
 */
public final class DialConfigSources implements ConfigSourceProvider {
    @Override
    public Iterable<ConfigSource> getConfigSources(ClassLoader application) {
        return of(SettingLayer.ofDial());
    }

    static List<ConfigSource> of(List<SettingLayer> layers) {
        return layers.stream().<ConfigSource>map(Source::new).toList();
    }

    private record Source(SettingLayer layer) implements ConfigSource {
        @Override
        public Set<String> getPropertyNames() {
            return layer.keys();
        }

        @Override
        public @Nullable String getValue(String key) {
            return layer.values().apply(key);
        }

        @Override
        public String getName() {
            return layer.name();
        }

        @Override
        public int getOrdinal() {
            return layer.ordinal();
        }
    }
}
