package dev.dialtap.internal.privacy.mask;

import dev.dialtap.internal.protocol.json.JsonPosition;
import dev.dialtap.internal.settings.MaskKind;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Uses the member's name to find sensitive values that have no recognisable pattern, as in a tool's arguments or
 * result.
 */
record NamedValues(Set<MaskKind> kinds) {

    static final NamedValues NONE = new NamedValues(Set.of());

    private static final int SSN_DIGITS = 9;
    private static final int AWS_SECRET_LENGTH = 40;
    private static final Pattern SSN = Pattern.compile("(.*[\\W_])?(?i:ssn)|.*(Ssn|SSN|(?i:social.?security).*)");
    private static final Pattern AWS_SECRET = Pattern.compile(".*(secret_?access_?key|session_?token)");

    /** The kind of a value whose member name marks it as sensitive; null for any other. */
    @Nullable
    String kindOf(Text escaped, JsonPosition position) {
        if (escaped.length() == SSN_DIGITS && kinds.contains(MaskKind.SSNS) && escaped.isAll(Ascii.DIGIT)) {
            return SSN.matcher(position.name()).matches() ? MaskKind.SSNS.label() : null;
        }
        boolean secret = escaped.length() >= AWS_SECRET_LENGTH
                && kinds.contains(MaskKind.SECRETS)
                && isEncoded(escaped.part(escaped.from, escaped.from + AWS_SECRET_LENGTH))
                && AWS_SECRET.matcher(position.name().toLowerCase(Locale.ROOT)).matches();
        return secret ? ApiKeys.KIND : null;
    }

    /** Whether the text is base64. Backslashes are allowed, because some encoders escape a slash or a plus. */
    private static boolean isEncoded(Text start) {
        int at = start.skip(Ascii.BASE64, start.from);
        while (start.at(at) == '\\') {
            at = start.skip(Ascii.BASE64, at + 1);
        }
        return at == start.to;
    }
}
