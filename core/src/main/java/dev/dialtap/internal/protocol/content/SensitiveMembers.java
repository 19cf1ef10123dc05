package dev.dialtap.internal.protocol.content;

import dev.dialtap.internal.protocol.json.JsonPaths;
import java.util.List;
import java.util.stream.Stream;

/**
 * The members of an API that hold credentials, or that masking must treat specially. Masking applies the members of all
 * APIs to every body, because gateways accept one vendor's members in another vendor's format.
 *
 * @param echoed whether a successful answer repeats the request's credentials, so that answers must be searched too
 */
public record SensitiveMembers(List<Member> members, boolean echoed) {
    public static final SensitiveMembers NONE = new SensitiveMembers(List.of(), false);

    public enum Kind {
        /** Every string in the value is always masked. */
        CREDENTIAL,
        /** The URL of a tool server, whose user, query and long path segments may be a token. */
        SERVER_URL,
        /** Repeats the prompt token by token, where no recogniser could see a value. It is emptied if the prompt is masked. */
        PROMPT_TOKENS,
        /** Repeats the answer token by token. It is emptied if the answer is masked. */
        ANSWER_TOKENS,
        /**
         * A base64 signature, vector or file. Masking skips it, since it would match by chance. Only the path's last
         * name counts.
         */
        ENCODED,
        /**
         * A constant or padding that each stream event repeats. The search for values split across events skips it.
         * Only the path's last name counts.
         */
        REPEATED
    }

    public record Member(Kind kind, String path) {}

    public SensitiveMembers with(Kind kind, String... paths) {
        return and(new SensitiveMembers(
                Stream.of(paths).map(path -> new Member(kind, path)).toList(), false));
    }

    public SensitiveMembers echoedInAnswers() {
        return new SensitiveMembers(members, true);
    }

    public SensitiveMembers and(SensitiveMembers other) {
        return new SensitiveMembers(
                Stream.concat(members.stream(), other.members.stream())
                        .distinct()
                        .toList(),
                echoed || other.echoed);
    }

    public JsonPaths<Kind> paths(Kind kind) {
        return new JsonPaths<Kind>()
                .with(
                        kind,
                        members.stream()
                                .filter(member -> member.kind == kind)
                                .map(Member::path)
                                .toArray(String[]::new));
    }
}
