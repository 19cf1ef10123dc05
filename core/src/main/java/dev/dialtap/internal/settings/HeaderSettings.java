package dev.dialtap.internal.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is taken from the request's headers.
 *
 * @param allowed null where no allowlist is set
 * @param masked the headers whose values are credentials
 * @param conversationIdHeaders in order of priority
 */
public record HeaderSettings(
        boolean collect,
        List<Pattern> blocked,
        @Nullable List<Pattern> allowed,
        List<Pattern> masked,
        List<String> conversationIdHeaders,
        List<TagHeader> tagHeaders) {

    private static final String ALLOWLIST = "analytics.headersAllowlist";
    private static final List<String> BLOCKED = List.of("authorization", "api-key", "cookie", "proxy-authorization");
    private static final List<String> MASKED = List.of(
            ".*(apikey|[-_]key|token|auth|authorization|signature|assertion)",
            ".*(secret|password|credential|jwt|cookie).*",
            "x-amzn-oidc-data",
            "sec-websocket-protocol");
    /** Headers that are always masked, so that setting a custom list does not expose them by accident. */
    private static final Pattern CREDENTIALS = Pattern.compile(
            "(proxy-)?authorization|(set-)?cookie|(x-|x-goog-)?api[-_]key|x-auth-token|x-amz-security-token",
            Pattern.CASE_INSENSITIVE);

    private static final List<String> CONVERSATION_HEADERS = List.of(
            "x-claude-code-session-id", "thread-id", "x-session-id", "x-dial-client-channel-id", "X-CONVERSATION-ID");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'+.^`|~-]+");

    /** A header whose value becomes a tag. If several headers map to one tag, the first that is present wins. */
    public record TagHeader(String header, String tag) {
        @Override
        public String toString() {
            return header + "=" + tag;
        }
    }

    static HeaderSettings read(SettingsReader reader) {
        boolean collect = reader.flag("analytics.collectHeaders", false);
        List<Pattern> blocked = reader.patterns("analytics.headersBlacklist", BLOCKED, Pattern.CASE_INSENSITIVE);
        List<Pattern> allowed = allowed(reader);
        List<Pattern> masked = Stream.concat(
                        Stream.of(CREDENTIALS),
                        reader.patterns("analytics.maskedHeaders", MASKED, Pattern.CASE_INSENSITIVE).stream())
                .toList();
        List<String> conversation = reader.get(
                "tracing.conversationIdHeaders",
                CONVERSATION_HEADERS,
                value -> reader.items(value).stream()
                        .filter(name -> isLoggable(name, reader, value, masked))
                        .toList());
        List<TagHeader> tags =
                reader.get("analytics.tagHeaders", List.of(), value -> tagHeaders(reader, value, masked));
        return new HeaderSettings(collect, blocked, allowed, masked, conversation, tags);
    }

    private static @Nullable List<Pattern> allowed(SettingsReader reader) {
        SettingValue value = reader.lookup().find(ALLOWLIST).orElse(null);
        if (value == null || !value.bare().isEmpty()) {
            return reader.optional(ALLOWLIST, given -> reader.patterns(given, Pattern.CASE_INSENSITIVE));
        }
        // An empty allowlist must not count as unset, which would collect every header.
        reader.warn(value, "is empty, so no header is collected. Leave it out to collect all that are not blocked.");
        reader.note(ALLOWLIST, List.of());
        return List.of();
    }

    private static List<TagHeader> tagHeaders(SettingsReader reader, SettingValue value, List<Pattern> masked) {
        List<TagHeader> usable = new ArrayList<>();
        for (String item : reader.items(value.withTightPairs())) {
            int equals = item.indexOf('=');
            String header = equals < 0 ? item : item.substring(0, equals);
            if (isLoggable(header, reader, value, masked)) {
                String tag = TagName.normalize(item.substring(equals + 1));
                if (tag == null) {
                    throw value.refuse(TagName.RULE + " Write header=tag, such as X-Cost-Centre=cost_centre.");
                }
                usable.add(new TagHeader(header, tag));
            }
        }
        if (usable.size() > TagName.MAX_TAGS) {
            throw value.refuse("List at most " + TagName.MAX_TAGS + " headers.");
        }
        return List.copyOf(usable);
    }

    private static boolean isLoggable(String name, SettingsReader reader, SettingValue value, List<Pattern> masked) {
        if (!HEADER_NAME.matcher(name).matches()) {
            throw value.refuse("List whole header names, such as x-session-id, and no patterns.");
        }
        boolean credential =
                masked.stream().anyMatch(pattern -> pattern.matcher(name).matches());
        if (credential) {
            reader.skip(value, PrintableText.of(name), "a credential header (see analytics.maskedHeaders)");
        }
        return !credential;
    }
}
