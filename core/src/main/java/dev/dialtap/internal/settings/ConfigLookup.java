package dev.dialtap.internal.settings;

import dev.dialtap.internal.settings.SettingSource.Found;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a key under any of its spellings, and remembers which keys were never asked for, to warn of them. */
final class ConfigLookup {
    private static final List<String> SECTIONS =
            List.of("analytics", "tracing", "identityProviders", "pricing", "deploymentStats", "backgroundJob");

    private final SettingSource source;
    private final Map<String, List<KeySpelling>> byVariable = new TreeMap<>();
    private final Set<KeySpelling> used = new HashSet<>();
    private final Set<String> asked = new LinkedHashSet<>();

    /**
     * The name in a key of the form {@code <section>.<name>.<attribute>}.
     *
     * @param fromVariable whether an environment variable names it, so that it must be found under any spelling
     */
    record Member(String name, boolean fromVariable) {}

    ConfigLookup(SettingSource source) {
        this.source = source;
        source.names().stream()
                .sorted()
                .filter(property -> !property.startsWith("%"))
                .map(KeySpelling::of)
                .forEach(spelling -> byVariable
                        .computeIfAbsent(KeySpelling.variable(spelling.key()), name -> new ArrayList<>())
                        .add(spelling));
    }

    /** The value in the source of the highest ordinal, blank or not. */
    Optional<SettingValue> find(String key) {
        asked.add(key);
        Optional<Found> best = source.find(key);
        for (KeySpelling spelling : byVariable.getOrDefault(KeySpelling.variable(key), List.of())) {
            if (spelling.spells(key)) {
                used.add(spelling);
                best = Stream.concat(best.stream(), source.find(spelling.property()).stream())
                        .max(Comparator.comparingInt(Found::ordinal));
            }
        }
        return best.map(found -> valueOf(key, found));
    }

    /** The names in keys of the form {@code <section>.<name>.<attribute>}, in alphabetical order. */
    List<Member> members(String section) {
        Set<String> spelled = memberNames(section, false).collect(Collectors.toSet());
        Set<String> covered = spelled.stream().map(KeySpelling::variable).collect(Collectors.toSet());
        Set<String> inVariables =
                memberNames(section, true).map(KeySpelling::variable).collect(Collectors.toSet());
        return Stream.concat(
                        spelled.stream(),
                        inVariables.stream()
                                .filter(name -> !covered.contains(name))
                                .map(name -> name.toLowerCase(Locale.ROOT)))
                .map(name -> new Member(name, inVariables.contains(KeySpelling.variable(name))))
                .sorted(Comparator.comparing(Member::name))
                .toList();
    }

    Set<String> knownKeys() {
        return asked;
    }

    boolean hasKeysUnder(String section) {
        return spellings().anyMatch(spelling -> spelling.isUnder(section));
    }

    /** Warnings about unknown keys. They omit the values, since the value of a mistyped key can be a secret. */
    List<String> unknownKeyWarnings() {
        return spellings()
                .filter(spelling -> !used.contains(spelling))
                .flatMap(spelling -> unknownKeyWarning(spelling).stream())
                .distinct()
                .toList();
    }

    private Optional<String> unknownKeyWarning(KeySpelling spelling) {
        boolean ours = SECTIONS.stream().anyMatch(spelling::isUnder);
        return asked.stream()
                .filter(key -> ours || isTypoFor(spelling, key) || lacksSectionOf(spelling, key))
                .min(Comparator.comparingInt(spelling::distanceTo))
                .map(nearest -> "DialTap ignores the unknown setting " + PrintableText.of(spelling.key())
                        + ". The nearest known one is " + PrintableText.of(nearest) + ".");
    }

    /** Whether the spelling is the key with a typo in its section's name, or with pasted quotes around it. */
    private static boolean isTypoFor(KeySpelling spelling, String key) {
        return Math.abs(spelling.key().length() - key.length()) <= 2 && spelling.distanceTo(key) <= 2;
    }

    /**
     * Whether the spelling is the key without its section, as in pasted JSON. One-word names do not count, since other
     * libraries may use them.
     */
    private static boolean lacksSectionOf(KeySpelling spelling, String key) {
        String name = key.substring(key.lastIndexOf('.') + 1);
        return spelling.key().replace("\"", "").equals(name) && name.chars().anyMatch(Character::isUpperCase);
    }

    private Stream<String> memberNames(String section, boolean variables) {
        return spellings()
                .filter(spelling -> spelling.isVariable() == variables)
                .flatMap(spelling -> spelling.member(section).stream());
    }

    private Stream<KeySpelling> spellings() {
        return byVariable.values().stream().flatMap(List::stream);
    }

    private static SettingValue valueOf(String key, Found found) {
        // Values from DIAL's sources are not expanded: DIAL has no ${} expressions, and a salt with a $ must hash the
        // same here.
        boolean exact = SettingLayer.isDials(found.layer());
        SettingValue raw = new SettingValue(key, found.raw(), found.layer(), exact, false);
        if (raw.raw().contains("\uFFFD")) {
            throw raw.asSecret()
                    .refuse(
                            "It holds bytes that could not be decoded: save the file as UTF-8 or, for a variable, run the server in a UTF-8 locale.");
        }
        if (exact || raw.raw().isEmpty()) {
            return raw;
        }
        if (found.expanded() == null) {
            throw raw.asSecret()
                    .refuse(
                            "It holds a ${...} expression that nothing resolves: set that property, or write \\${ for the characters themselves.");
        }
        return new SettingValue(key, found.expanded(), found.layer(), false, false);
    }
}
