package dev.dialtap.internal.privacy.mask;

/** Finds IBANs by country code, that country's length, and the mod-97 checksum. */
final class Ibans implements Triggered.Rule {
    private static final String LENGTHS = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28"
            + " CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21"
            + " HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19"
            + " MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24"
            + " SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30";
    private static final int LETTERS = 26;
    private static final int HEAD = 4;
    private static final byte[] LENGTH_BY_COUNTRY = new byte[LETTERS * LETTERS];

    static {
        for (int at = 0; at < LENGTHS.length(); at += 5) {
            LENGTH_BY_COUNTRY[country(LENGTHS.charAt(at), LENGTHS.charAt(at + 1))] =
                    Byte.parseByte(LENGTHS.substring(at + 2, at + 4));
        }
    }

    @Override
    public void check(Text text, int digit, Matches matches) {
        int start = digit - 2;
        boolean hasHead = text.is(start + 1, Ascii.LETTER)
                && text.is(start, Ascii.LETTER)
                && text.is(digit + 1, Ascii.DIGIT)
                && text.startsWord(start);
        int end = hasHead ? end(text, start) : -1;
        if (end > 0) {
            matches.add(start, end, "ibans");
        }
    }

    private static int end(Text text, int start) {
        int length = LENGTH_BY_COUNTRY[country(text.at(start), text.at(start + 1))];
        // A hexadecimal id can start like a country code such as DE. Of those countries only Andorra has letters in its
        // accounts, so requiring digits for the others avoids false matches.
        boolean digitsOnly = text.is(start, Ascii.HEX) && text.is(start + 1, Ascii.HEX) && !text.has("AD", start);
        int at = start + HEAD;
        int remainder = 0;
        for (int count = HEAD; count < length; count++) {
            at += text.separatorLength(at);
            if (!text.is(at, digitsOnly ? Ascii.DIGIT : Ascii.ALPHANUMERIC)) {
                return -1;
            }
            remainder = withNext(remainder, text.at(at++));
        }
        for (int head = start; head < start + HEAD; head++) {
            remainder = withNext(remainder, text.at(head));
        }
        return length > 0 && remainder == 1 && !text.is(at, Ascii.ALPHANUMERIC) ? at : -1;
    }

    private static int withNext(int remainder, byte character) {
        int value = Character.digit(character, 36);
        return (remainder * (value < 10 ? 10 : 100) + value) % 97;
    }

    private static int country(int first, int second) {
        return ((first | 0x20) - 'a') * LETTERS + (second | 0x20) - 'a';
    }
}
