package dev.dialtap.internal.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what is taken from the request's headers. */
final class HeaderSection {
    private static final String ALLOWLIST = "analytics.headersAllowlist";
    private static final String CONVERSATION = "tracing.conversationIdHeaders";
    private static final List<String> BLOCKED = List.of("authorization", "api-key", "cookie", "proxy-authorization");
    private static final List<String> MASKED = List.of(
            ".*(apikey|[-_]key|token|auth|authorization|signature|assertion)",
            ".*(secret|password|credential|jwt|cookie).*",
            "x-amzn-oidc-data",
            "sec-websocket-protocol");
    /** Masked whatever the settings say: someone who lists a header of their own does not mean to expose these. */
    private static final Pattern CREDENTIALS = Pattern.compile(
            "(proxy-)?authorization|(set-)?cookie|(x-|x-goog-)?api[-_]key|x-auth-token|x-amz-security-token",
            Pattern.CASE_INSENSITIVE);

    private static final List<String> CONVERSATION_HEADERS = List.of(
            "x-claude-code-session-id", "thread-id", "x-session-id", "x-dial-client-channel-id", "X-CONVERSATION-ID");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'+.^`|~-]+");

    private HeaderSection() {}

    static HeaderSettings read(SettingsReader reader) {
        boolean collect = reader.flag("analytics.collectHeaders", false);
        List<Pattern> blocked = reader.patterns("analytics.headersBlacklist", BLOCKED, Pattern.CASE_INSENSITIVE);
        List<Pattern> allowed = allowed(reader);
        List<Pattern> masked = Stream.concat(
                        Stream.of(CREDENTIALS),
                        reader.patterns("analytics.maskedHeaders", MASKED, Pattern.CASE_INSENSITIVE).stream())
                .toList();
        List<String> conversation = reader.value(CONVERSATION)
                .map(value -> conversationHeaders(reader, value, masked))
                .orElse(CONVERSATION_HEADERS);
        return new HeaderSettings(collect, blocked, allowed, masked, reader.noteList(CONVERSATION, conversation));
    }

    private static @Nullable List<Pattern> allowed(SettingsReader reader) {
        SettingValue value = reader.lookup().find(ALLOWLIST).orElse(null);
        if (value == null) {
            reader.noteIfSet(ALLOWLIST, Optional.empty());
            return null;
        }
        if (value.bare().isEmpty()) {
            // To read this as unset would collect every header.
            reader.warn(
                    value, "is empty, so no header is collected. Leave it out to collect all that are not blocked.");
            reader.noteList(ALLOWLIST, List.of());
            return List.of();
        }
        return reader.patterns(value, Pattern.CASE_INSENSITIVE);
    }

    private static List<String> conversationHeaders(SettingsReader reader, SettingValue value, List<Pattern> masked) {
        List<String> usable = new ArrayList<>();
        for (String name : reader.items(value)) {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw value.refuse("List whole header names, such as x-session-id, and no patterns.");
            } else if (masked.stream().anyMatch(pattern -> pattern.matcher(name).matches())) {
                reader.warn(
                        value,
                        "has the entry " + PrintableText.of(name)
                                + ", which is a credential header (see analytics.maskedHeaders) and is skipped.");
            } else {
                usable.add(name);
            }
        }
        return List.copyOf(usable);
    }
}
