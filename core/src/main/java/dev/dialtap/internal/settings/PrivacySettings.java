package dev.dialtap.internal.settings;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What is kept of the bodies that are collected.
 *
 * @param maskPatterns by the name that their markers carry
 * @param harmlessParameters the query parameters whose values are kept where bodies are not
 */
public record PrivacySettings(
        Set<MaskKind> maskKinds,
        Map<String, Pattern> maskPatterns,
        boolean collectInlineFiles,
        Sampling sampling,
        List<java.util.regex.Pattern> harmlessParameters) {
    private static final String KINDS = "analytics.maskBodies";
    private static final String PATTERNS = "analytics.masks";
    private static final String RATE = "bodySampleRate";

    /** The default of {@code analytics.harmlessQueryParameters}. */
    public static final List<String> HARMLESS_PARAMETERS =
            List.of("api[-_]?version", "alt", "beta", "stream", "limit", "order", "after", "before", "starting_after");

    /** The share of traces that keep their bodies, from 0 to 1. */
    public record Sampling(
            double rate,
            boolean keepsFailures,
            Function<String, OptionalDouble> byProject,
            Function<String, OptionalDouble> byDeployment) {}

    static PrivacySettings read(SettingsReader reader) {
        return new PrivacySettings(
                kinds(reader),
                patterns(reader),
                reader.flag("analytics.collectInlineFiles", true),
                sampling(reader),
                reader.patterns(
                        "analytics.harmlessQueryParameters",
                        HARMLESS_PARAMETERS,
                        java.util.regex.Pattern.CASE_INSENSITIVE));
    }

    private static Set<MaskKind> kinds(SettingsReader reader) {
        Set<MaskKind> kinds = EnumSet.noneOf(MaskKind.class);
        reader.value(KINDS).ifPresent(value -> reader.items(value).forEach(item -> kinds.add(kind(item, value))));
        reader.note(KINDS, kinds.stream().map(MaskKind::label).toList());
        return Collections.unmodifiableSet(kinds);
    }

    /**
     * Parses a kind. An unknown one stops deployment, because skipping it with a warning would leave those values
     * unmasked.
     */
    private static MaskKind kind(String item, SettingValue value) {
        return Stream.of(MaskKind.values())
                .filter(kind ->
                        kind.label().equalsIgnoreCase(item) || kind.label().equalsIgnoreCase(item + "s"))
                .findAny()
                .orElseThrow(() -> value.refuse("There is no kind " + PrintableText.of(item) + ". List any of "
                        + Stream.of(MaskKind.values()).map(MaskKind::label).toList() + ", and give a pattern as "
                        + PATTERNS + ".<name>.pattern."));
    }

    private static Map<String, Pattern> patterns(SettingsReader reader) {
        Map<String, Pattern> patterns = new TreeMap<>();
        for (ConfigLookup.Member member : reader.lookup().members(PATTERNS)) {
            reader.value(PATTERNS + "." + member.name() + ".pattern").ifPresent(value -> {
                if (!member.name().matches("[\\w-]{1,32}")) {
                    throw value.refuse("Name the pattern with up to 32 letters, digits, hyphens and underscores.");
                }
                patterns.put(member.name().toLowerCase(Locale.ROOT), pattern(value));
                reader.note(value.key(), PrintableText.of(value.bare()));
            });
        }
        return Collections.unmodifiableMap(patterns);
    }

    private static Pattern pattern(SettingValue value) {
        try {
            Pattern pattern = Pattern.compile(value.text());
            if (pattern.matches("")) {
                throw value.refuse("The pattern matches an empty text: write + where it has *.");
            }
            return pattern;
        } catch (PatternSyntaxException e) {
            throw value.refuse("Fix the pattern: " + PrintableText.of(e.getDescription())
                    + ". It is in RE2's syntax, which has no lookaround and no back-references.");
        }
    }

    private static Sampling sampling(SettingsReader reader) {
        return new Sampling(
                reader.get("analytics." + RATE, BigDecimal.ONE, PrivacySettings::rate)
                        .doubleValue(),
                reader.flag("analytics.keepFailedBodies", false),
                overrides(reader, "analytics.projects"),
                overrides(reader, "analytics.deployments"));
    }

    private static Function<String, OptionalDouble> overrides(SettingsReader reader, String section) {
        NameMap<OptionalDouble> rates = new NameMap<>();
        for (ConfigLookup.Member member : reader.lookup().members(section)) {
            reader.ifSet(section + "." + member.name() + "." + RATE, PrivacySettings::rate)
                    .ifPresent(rate ->
                            rates.put(member.name(), member.fromVariable(), OptionalDouble.of(rate.doubleValue())));
        }
        return name -> rates.get(name).orElse(OptionalDouble.empty());
    }

    private static BigDecimal rate(SettingValue value) {
        return value.share(
                "Write the share of traces that keep their bodies, from 0 to 1 or as a percentage: 0.1 or 10%.");
    }
}
