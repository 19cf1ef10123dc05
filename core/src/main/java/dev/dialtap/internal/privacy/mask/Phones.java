package dev.dialtap.internal.privacy.mask;

import java.util.List;

/**
 * Finds telephone numbers in three forms: international with a plus or 00, North American with separators, and national
 * with a leading zero and separators. A bare run of digits is not matched, because it could be anything.
 */
final class Phones implements Triggered.Rule {
    private static final int MOST_DIGITS = 15;
    private static final int LONGEST_EXTENSION = 6;
    private static final List<String> BEFORE_EXTENSION = List.of("x", "x.", "ext", "ext.", "ext. ", "ext ");

    @Override
    public void check(Text text, int digit, Matches matches) {
        int start = text.at(digit - 1) == '+' || text.at(digit - 1) == '(' ? digit - 1 : digit;
        int numberEnd = numberEnd(text, start, digit);
        if (numberEnd < 0) {
            return;
        }
        int end = extensionEnd(text, numberEnd);
        if (text.standsAlone(start, end)) {
            boolean wholeInBrackets = text.at(start) == '(' && text.at(text.skip(Ascii.DIGIT, digit)) != ')';
            matches.add(wholeInBrackets ? digit : start, end, "phones");
        }
    }

    private static int numberEnd(Text text, int start, int digit) {
        if (text.at(start) == '+') {
            return international(text, digit);
        }
        if (text.has("001-", digit)) {
            return northAmerican(text, digit + 2);
        }
        if (text.has("00", digit)) {
            int country = text.skip(Ascii.DIGIT, digit, 6) - digit - 2;
            // Ids and codes begin with 00 too, so the country code must be followed by a space.
            return country >= 1 && country <= 3 && text.at(digit + 2 + country) == ' '
                    ? international(text, digit + 2)
                    : -1;
        }
        return text.at(digit) == '0' ? national(text, digit) : northAmerican(text, digit);
    }

    /**
     * The end of an extension that directly follows the number. One after a space stays unmasked, since alone it
     * identifies nobody.
     */
    private static int extensionEnd(Text text, int from) {
        for (String word : BEFORE_EXTENSION) {
            int digits = from + word.length();
            if (text.hasInAnyCase(word, from) && text.is(digits, Ascii.DIGIT)) {
                return text.skip(Ascii.DIGIT, digits, LONGEST_EXTENSION);
            }
        }
        return from;
    }

    private static int international(Text text, int from) {
        int first = text.skip(Ascii.DIGIT, from);
        boolean decimal = text.at(first) == '.'
                && text.is(first + 1, Ascii.DIGIT)
                && text.at(text.skip(Ascii.DIGIT, first + 1)) != '.';
        return text.at(from) == '0' || decimal ? -1 : groupsEnd(text, from, 9, MOST_DIGITS);
    }

    private static int national(Text text, int from) {
        int first = text.skip(Ascii.DIGIT, from);
        int second = text.skip(Ascii.DIGIT, first + 1);
        // Exclude a date with an hour, such as 01-02-2026 10, whose separator becomes a space after the third group.
        boolean date = first - from == 2 && text.at(first) != ' ' && text.at(text.skip(Ascii.DIGIT, second + 1)) == ' ';
        boolean areaCode = first - from >= 2 && first - from <= 5 && text.at(from + 1) != '0';
        int end = areaCode && !date ? groupsEnd(text, from, 10, 12) : -1;
        return end == second && text.at(first) == '.' ? -1 : end;
    }

    private static int northAmerican(Text text, int from) {
        int area = text.at(from) == '1' && text.at(from + 1) == '-' ? from + 2 : from;
        int exchange = nextGroup(text, area + 3);
        int line = nextGroup(text, exchange + 3);
        boolean shaped = isGroup(text, area, 3) && isGroup(text, exchange, 3) && isGroup(text, line, 4);
        return shaped && text.at(area) >= '2' ? line + 4 : -1;
    }

    /** The end of the longest run of groups with at most {@code most} digits; -1 if fewer than {@code least}. */
    private static int groupsEnd(Text text, int from, int least, int most) {
        int digits = 0;
        int end = from;
        for (int group = from; text.is(group, Ascii.DIGIT); group = nextGroup(text, end)) {
            int stop = text.skip(Ascii.DIGIT, group, MOST_DIGITS + 1);
            if (digits + stop - group > most) {
                break;
            }
            digits += stop - group;
            end = stop;
        }
        return digits >= least ? end : -1;
    }

    private static int nextGroup(Text text, int from) {
        int at = text.at(from) == ')' ? from + 1 : from;
        at += text.at(at) == '.' ? 1 : text.separatorLength(at);
        return text.at(at) == '(' ? at + 1 : at;
    }

    private static boolean isGroup(Text text, int from, int digits) {
        return text.skip(Ascii.DIGIT, from, digits + 1) == from + digits;
    }
}
