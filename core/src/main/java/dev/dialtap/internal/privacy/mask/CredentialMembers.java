package dev.dialtap.internal.privacy.mask;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.JsonPaths;
import dev.dialtap.internal.protocol.json.JsonPosition;
import java.util.List;
import java.util.Map;

/**
 * Masks the members that an API defines as credentials, in a request or in an answer that repeats them. Member names
 * are kept, so that a map of headers still shows the header names.
 */
public final class CredentialMembers {
    static final String KIND = "credentials";
    private static final String MARKER = Matches.MARKER_START + KIND + "]";

    private final JsonPaths<SensitiveMembers.Kind> credentials;
    private final JsonPaths<SensitiveMembers.Kind> serverUrls;
    private final NameSearch names;
    private final OpaqueValues opaque;

    public CredentialMembers(SensitiveMembers members) {
        credentials = members.paths(SensitiveMembers.Kind.CREDENTIAL);
        serverUrls = members.paths(SensitiveMembers.Kind.SERVER_URL);
        names = new NameSearch(credentials.and(serverUrls).names());
        opaque = new OpaqueValues(members);
    }

    /** Masks a body's credentials. Throws {@link MaskingLimitException} if it has any and is in UTF-16 or UTF-32. */
    public MaskedText mask(BodyText body) {
        if (Masker.isWideUnicode(Text.of(body)) && find(narrowed(body)).size() > 0) {
            throw new MaskingLimitException("a body in UTF-16 or UTF-32 has credentials");
        }
        return names.mayHavePath(body) ? find(body).applyTo(body, body.length()) : new MaskedText(body, Map.of());
    }

    /**
     * Masks an error's credential members, and the request's credentials wherever the error's message quotes them.
     *
     * @param filesRemoved whether files were removed from the request, which cuts any long base64 in malformed JSON
     * @throws MaskingLimitException if the error must not be kept
     */
    public MaskedText maskInError(BodyText error, BodyText request, boolean filesRemoved) {
        QuotedCredentials quoted = new QuotedCredentials();
        for (Matches.Match member : find(request).all()) {
            Text value = Text.of(request).part(member.start(), member.end());
            if (filesRemoved && value.ascii(value.from, value.to).contains(BodyText.CUT_MARK)) {
                throw new MaskingLimitException(
                        "a credential of a failed request has " + BodyText.CUT_MARK + ", so it may have been cut");
            }
            quoted.add(value);
        }
        Matches matches = new Search(new Search.Rules(List.of(quoted), List.of(), NamedValues.NONE, opaque))
                .inBody(Text.of(error));
        return find(error, matches).applyTo(error, error.length());
    }

    /** The ASCII characters of a body in UTF-16 or UTF-32. */
    private static BodyText narrowed(BodyText body) {
        byte[] ascii = new byte[body.length()];
        int length = 0;
        for (int at = 0; at < body.length(); at++) {
            if (body.bytes()[at] > 0) {
                ascii[length++] = body.bytes()[at];
            }
        }
        return new BodyText(ascii, length, body.isCut());
    }

    private Matches find(BodyText body) {
        return find(body, new Matches());
    }

    private Matches find(BodyText body, Matches matches) {
        Documents.visit(Text.of(body), new Documents.Visitor() {
            @Override
            public void string(Text value, JsonPosition position) {
                if (credentials.covers(position) && value.length() > 0 && !isMarker(value)) {
                    matches.add(value.from, value.to, KIND);
                } else if (serverUrls.at(position) != null) {
                    UrlCredentials.find(value, matches);
                }
            }
        });
        return matches;
    }

    static boolean isMarker(Text value) {
        return value.length() == MARKER.length() && value.has(MARKER, value.from);
    }
}
