package dev.dialtap.internal.settings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings of a program without MicroProfile Config, with the same precedence. Expressions are not expanded. */
public final class ProgramSettings implements SettingSource {
    private static final int ENVIRONMENT = 300;
    private static final int SYSTEM_PROPERTIES = 400;
    private static final int CODE = 500;

    private final List<SettingLayer> inCode = new ArrayList<>();
    private @Nullable List<SettingLayer> layers;

    /** Adds a layer above all others. */
    public void add(String origin, Set<String> keys, Function<String, @Nullable String> values) {
        inCode.add(new SettingLayer(origin, CODE + inCode.size(), keys, values));
        layers = null;
    }

    @Override
    public Set<String> names() {
        return layers().stream().flatMap(layer -> layer.keys().stream()).collect(Collectors.toSet());
    }

    @Override
    public Optional<Found> find(String name) {
        for (SettingLayer layer : layers()) {
            String value = layer.values().apply(name);
            if (value != null) {
                return Optional.of(new Found(value, value, layer.name(), layer.ordinal()));
            }
        }
        return Optional.empty();
    }

    // Read lazily, because a server also creates a builder but takes its settings from MicroProfile Config.
    private List<SettingLayer> layers() {
        if (layers == null) {
            List<SettingLayer> all = new ArrayList<>(inCode);
            all.addAll(SettingLayer.ofDial());
            all.add(SettingLayer.of("the defaults", 0, Map.of(OutboundSettings.ENABLED, "true")));
            all.add(SettingLayer.of("the environment", ENVIRONMENT, System.getenv()));
            all.add(SettingLayer.of("the system properties", SYSTEM_PROPERTIES, SettingLayer.systemProperties()));
            all.sort(Comparator.comparingInt(SettingLayer::ordinal).reversed());
            layers = all;
        }
        return layers;
    }
}
