package dev.dialtap.internal.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A map keyed by a deployment's or project's name. A look-up also matches in any case, and as an environment variable
 * spells the name if it came from one.
 */
final class NameMap<V> {
    private final Map<String, V> exact = new HashMap<>();
    private final Map<String, V> byVariable = new HashMap<>();
    private final Map<String, V> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /**
     * Adds a value.
     *
     * @param fromVariable whether the name came from an environment variable, where {@code gpt-4.1} is {@code GPT_4_1}
     */
    void put(String name, boolean fromVariable, V value) {
        exact.put(name, value);
        inAnyCase.put(name, value);
        if (fromVariable) {
            byVariable.putIfAbsent(KeySpelling.variable(name), value);
        }
    }

    Optional<V> get(String name) {
        V value = exact.get(name);
        if (value == null && !byVariable.isEmpty()) {
            value = byVariable.get(KeySpelling.variable(name));
        }
        return Optional.ofNullable(value != null ? value : inAnyCase.get(name));
    }
}
