package dev.dialtap.sample.settings;

import java.util.List;

/** Tells whether a deployment's price is that of one model, whichever model answers. */
final class FixedRates {
    // Multipliers and discounts are not among them: they apply to the list price of the model that answered.
    private static final List<String> RATES = List.of(
            "prompt",
            "completion",
            "cacheRead",
            "cacheWrite",
            "cacheRead.test.field",
            "cacheWrite.test.field",
            "cacheWrite1h",
            "cacheWrite12h",
            "reasoning",
            "audioPrompt",
            "imagePrompt",
            "videoPrompt",
            "audioCacheRead",
            "imageCacheRead",
            "videoCacheRead",
            "audioCompletion",
            "imageCompletion",
            "videoCompletion",
            "webSearch",
            "fileSearch",
            "codeExecution",
            "searchUnit",
            "audioSecond",
            "promptCharacter",
            "completionCharacter",
            "request");

    private FixedRates() {}

    static boolean areSet(SettingsReader values, String deployment) {
        String prefix = "pricing." + deployment + ".";
        boolean namesModel =
                values.text(prefix + "catalog").filter(id -> id.contains("/")).isPresent();
        return namesModel
                || RATES.stream().anyMatch(rate -> values.text(prefix + rate).isPresent());
    }
}
