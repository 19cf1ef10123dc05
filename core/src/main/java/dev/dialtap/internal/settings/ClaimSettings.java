package dev.dialtap.internal.settings;

import java.util.ArrayList;
import java.util.List;

/**
 * What the entry's {@code claims} object holds.
 *
 * @param fixedSet whether it has {@code user_id}, {@code roles} and {@code user_display_name}
 * @param everyClaim whether it has every top-level claim
 */
public record ClaimSettings(boolean fixedSet, boolean everyClaim, List<String> paths) {
    public boolean collectsAny() {
        return fixedSet || everyClaim || !paths.isEmpty();
    }

    static ClaimSettings read(SettingsReader reader) {
        boolean fixedSet = reader.flag("analytics.collectClaims", false);
        List<String> paths = reader.get("analytics.claimsAllowlist", List.of(), value -> claimPaths(reader, value));
        return new ClaimSettings(
                fixedSet,
                paths.contains("*"),
                paths.stream().filter(path -> !path.equals("*")).toList());
    }

    private static List<String> claimPaths(SettingsReader reader, SettingValue value) {
        List<String> paths = new ArrayList<>();
        for (String path : reader.items(value)) {
            if (!isClaimPath(path) || (path.contains("*") && !path.equals("*"))) {
                reader.skip(value, '"' + PrintableText.of(path) + '"', "not a dot-separated claim name");
            } else if (path.equals("raw_token")) {
                reader.skip(value, path, "the caller's credential");
            } else {
                paths.add(path);
            }
        }
        return paths;
    }

    static boolean isClaimPath(String path) {
        return !path.startsWith(".") && !path.endsWith(".") && !path.contains("..");
    }
}
