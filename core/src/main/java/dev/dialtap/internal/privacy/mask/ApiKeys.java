package dev.dialtap.internal.privacy.mask;

import static dev.dialtap.internal.privacy.mask.Ascii.ALPHANUMERIC;
import static dev.dialtap.internal.privacy.mask.Ascii.BASE64;
import static dev.dialtap.internal.privacy.mask.Ascii.DIGIT;
import static dev.dialtap.internal.privacy.mask.Ascii.DOT;
import static dev.dialtap.internal.privacy.mask.Ascii.HEX;
import static dev.dialtap.internal.privacy.mask.Ascii.LETTER;
import static dev.dialtap.internal.privacy.mask.Ascii.UPPER;
import static dev.dialtap.internal.privacy.mask.Ascii.WORD;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Finds keys and tokens by an issuer's prefix or signature, by the form of a JWT, or after {@code Bearer}. Issuers
 * change the length of their keys, so a key is matched by its prefix and a minimum length, and is masked to the end of
 * the word.
 */
final class ApiKeys implements Recogniser {
    static final String KIND = "secrets";

    private static final String AWS_SECRET = "aws_secret_access_key";
    private static final int AWS_SECRET_LENGTH = 40;
    private static final int LONGEST_TOKEN_HEAD = 64;
    private static final int LONGEST_JWT_HEADER = 8192;

    /**
     * The form of one issuer's keys. The classes are bit sets of {@link Ascii}'s constants.
     *
     * @param least the minimum length after the prefix
     * @param alphabet the classes allowed in those first {@code least} bytes
     * @param needed the classes that must all occur in those bytes, for a prefix that could also begin an ordinary name
     * @param rest the classes allowed in any further bytes; 0 for a key of fixed length
     */
    private record Format(String prefix, int least, int alphabet, int needed, int rest) {}

    private static final Format[][] BY_FIRST_BYTE = new Format[128][0];

    private static final int SLOT_BITS = 13;
    /** Indexed by a hash of three bytes: whether some key's prefix or signature starts with those bytes. */
    private static final boolean[] MAY_BEGIN_KEY = new boolean[1 << SLOT_BITS];

    static {
        Stream.of("eyJ", "aws", "AWS").forEach(ApiKeys::markStart);
        AzureKeys.signatures().forEach(ApiKeys::markStart);
        add(16, WORD, 0, WORD, "sk-proj- sk-svcacct- sk-admin- sk-ant- sk-or-v1- sk-lf- github_pat_ pypi-AgE");
        add(20, ALPHANUMERIC, 0, WORD, "sk-");
        add(20, WORD, LETTER, WORD, "sk- nvapi- hvs. hvb. hvr. tvly- pcsk_ tgp_v1_ GOCSPX- sb_secret_ dckr_pat_");
        add(20, WORD, 0, WORD | DOT, "glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat-");
        add(30, WORD | DOT, 0, WORD | DOT, "AQ. ghs_");
        add(30, ALPHANUMERIC, 0, ALPHANUMERIC, "gsk_ xai- r8_ pplx- csk- hf_ npm_ ghp_ gho_ ghu_ ghr_ vck_");
        add(20, ALPHANUMERIC, LETTER, ALPHANUMERIC, "fw_ fpk_");
        add(40, WORD, LETTER, WORD, "pa- jina_ wandb_v1_ 1//0");
        add(16, ALPHANUMERIC, 0, ALPHANUMERIC, "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_");
        add(15, WORD, DIGIT, WORD, "xoxb- xoxp- xoxe- xoxa- xoxs- xoxc- xoxr- xapp- xwfp- lsv2_");
        add(35, WORD, 0, WORD, "AIza");
        add(16, UPPER | DIGIT, 0, 0, "AKIA ASIA ABIA ACCA");
        add(50, UPPER | DIGIT, 0, ALPHANUMERIC, "AGE-SECRET-KEY-1");
        add(32, HEX, 0, WORD, "dapi sk_ dop_v1_");
        // Bedrock's keys, and the session tokens of AWS.
        add(60, BASE64, LETTER, BASE64, "ABSK IQoJb3JpZ2lu FwoGZXIvYXdz");
        add(60, BASE64, 0, BASE64, "ABSKQmVk bedrock-api-key-");
        add(60, WORD | DOT, LETTER | DIGIT | DOT, WORD, "SG.");
        add(30, WORD | DOT, LETTER, WORD | DOT, "ya29.");
    }

    @Override
    public void find(Text text, Matches matches) {
        int at = Ascii.nextLongWord(text.bytes, text.from, text.to);
        while (at < text.to) {
            int start = tokenStart(text, at);
            int end = bearerEnd(text, start);
            if (end > start) {
                matches.add(start, end, KIND);
            }
            end = searchWord(text, Math.max(at, end), matches);
            at = end < text.to ? Ascii.nextLongWord(text.bytes, end + 1, text.to) : text.to;
        }
    }

    /** The end of the key that begins here, or {@code start}. */
    static int keyEnd(Text text, int start) {
        for (Format format : BY_FIRST_BYTE[text.at(start) & 0x7F]) {
            int body = start + format.prefix().length();
            int least = body + format.least();
            if (text.has(format.prefix(), start)
                    && text.skip(format.alphabet(), body, format.least()) == least
                    && (Ascii.classesOf(text.bytes, body, least) & format.needed()) == format.needed()
                    && (format.rest() != 0 || !text.is(least, ALPHANUMERIC))) {
                return withoutFullStop(text, text.skip(format.rest(), least));
            }
        }
        return text.at(start) == 'e' && text.has("eyJ", start) ? jwtEnd(text, start) : start;
    }

    /**
     * Finds the keys in one word, and returns the word's end. A key may begin at any position that does not follow a
     * letter or digit.
     */
    private static int searchWord(Text text, int from, Matches matches) {
        int lastThree = 0;
        int at = from;
        while (at < text.to && !Ascii.endsWord(text.bytes[at])) {
            lastThree = lastThree << 8 | text.bytes[at++];
            if (!MAY_BEGIN_KEY[slot(lastThree)] || at - 3 < from) {
                continue;
            }
            AzureKeys.findAround(text, at - 3, matches);
            if (text.startsWord(at - 3)) {
                int end = keyEnd(text, at - 3);
                if (end > at) {
                    matches.add(at - 3, end, KIND);
                    at = end;
                    lastThree = 0;
                } else if (text.hasInAnyCase(AWS_SECRET, at - 3)) {
                    findAwsSecret(text, at - 3 + AWS_SECRET.length(), matches);
                }
            }
        }
        return at;
    }

    private static int slot(int lastThree) {
        return ((lastThree << 8) * 0x9E3779B1) >>> (Integer.SIZE - SLOT_BITS);
    }

    private static void markStart(String prefix) {
        MAY_BEGIN_KEY[slot(prefix.charAt(0) << 16 | prefix.charAt(1) << 8 | prefix.charAt(2))] = true;
    }

    /** An AWS secret key has no prefix, so it is found by the name that usually precedes it. */
    private static void findAwsSecret(Text text, int afterName, Matches matches) {
        int start = afterName;
        while (start - afterName < 16 && " \"'=:".indexOf(text.at(start)) >= 0) {
            start++;
        }
        if (start > afterName && text.skip(BASE64, start, AWS_SECRET_LENGTH + 1) == start + AWS_SECRET_LENGTH) {
            matches.add(start, start + AWS_SECRET_LENGTH, KIND);
        }
    }

    /** Where a token starts. A plus sign ends a word, so a base64 token may start before the word that was found. */
    private static int tokenStart(Text text, int word) {
        int start = word;
        if (text.at(word - 1) == '+') {
            while (word - start < LONGEST_TOKEN_HEAD && text.is(start - 1, BASE64)) {
                start--;
            }
        }
        return start;
    }

    private static int bearerEnd(Text text, int start) {
        if ((text.at(start - 2) | 0x20) != 'r' || !text.hasInAnyCase("bearer ", start - "bearer ".length())) {
            return start;
        }
        int end = withoutFullStop(text, text.skip(BASE64 | WORD | DOT, start));
        return end - start >= Ascii.LONG_WORD && (Ascii.classesOf(text.bytes, start, end) & DIGIT) != 0 ? end : start;
    }

    /**
     * The end of the JWT that begins here, or {@code start}. The signature may be missing, as in an unsigned or
     * truncated token.
     */
    private static int jwtEnd(Text text, int start) {
        // A start in the middle of a word is ignored. Otherwise a word with many such starts would take quadratic time.
        if (text.is(start - 1, Ascii.JOINER) && text.is(start - 2, WORD)) {
            return start;
        }
        int header = text.skip(WORD, start, LONGEST_JWT_HEADER);
        if (!text.has(".ey", header)) {
            return start;
        }
        int payload = text.skip(WORD, header + 1);
        return text.at(payload) == '.' && text.is(payload + 1, WORD) ? text.skip(WORD, payload + 1) : payload;
    }

    private static int withoutFullStop(Text text, int end) {
        return text.at(end - 1) == '.' ? end - 1 : end;
    }

    private static void add(int least, int alphabet, int needed, int rest, String prefixes) {
        Stream.of(prefixes.split(" ")).forEach(prefix -> {
            Format[] formats =
                    Arrays.copyOf(BY_FIRST_BYTE[prefix.charAt(0)], BY_FIRST_BYTE[prefix.charAt(0)].length + 1);
            formats[formats.length - 1] = new Format(prefix, least, alphabet, needed, rest);
            BY_FIRST_BYTE[prefix.charAt(0)] = formats;
            markStart(prefix);
        });
    }
}
