package dev.dialtap.internal.store;

import dev.dialtap.internal.util.Ids;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The key that a call issues so that other calls can join it as children. It names the tree and the call, and its 128
 * random bits prove that this call issued it.
 */
public record CallKey(String tree, String call, String secret) {
    private static final String PREFIX = "dtk_";
    private static final Pattern FORM = Pattern.compile(PREFIX + "([0-9a-f]{32})([0-9a-f]{16})([0-9a-f]{32})");

    public static CallKey issuedAt(TreePosition position) {
        return new CallKey(position.tree(), position.call(), Ids.random(16));
    }

    /** Empty for text that is not in a key's format, which is then rejected without asking the store. */
    public static Optional<CallKey> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        return parts.matches()
                ? Optional.of(new CallKey(parts.group(1), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    public String text() {
        return PREFIX + tree + call + secret;
    }

    /** What the store holds in place of the key. */
    public String hash() {
        return Ids.hash(text());
    }

    @Override
    public String toString() {
        return "CallKey";
    }
}
