package dev.dialtap.internal.privacy.mask;

/** The password in an address such as {@code postgres://name:password@host}. */
final class UrlPasswords implements Triggered.Rule {
    private static final String ENDS_USER_INFO = "/@\"<>";
    private static final String ENDS_HOST = "/\"<>?#,;'|)";
    private static final String BEGINS_PLACEHOLDER = "$*{[%@";

    @Override
    public void check(Text text, int sign, Matches matches) {
        int start = sign;
        int password = -1;
        while (text.at(start - 1) > ' ' && ENDS_USER_INFO.indexOf(text.at(start - 1)) < 0) {
            password = text.at(start - 1) == ':' ? start : password;
            start--;
        }
        if (password > 0 && text.has("://", start - 3) && !isPlaceholder(text, password)) {
            matches.add(password, signBeforeHost(text, sign), ApiKeys.KIND);
        }
    }

    /** Where a URL's password starts if the text was truncated inside it; otherwise the text's end. */
    static int cutPasswordStart(Text text) {
        int start = text.to;
        int password = text.to;
        while (text.at(start - 1) > ' ' && ENDS_USER_INFO.indexOf(text.at(start - 1)) < 0) {
            password = text.at(start - 1) == ':' ? start : password;
            start--;
        }
        return text.has("://", start - 3) || text.has(":\\/\\/", start - 5) ? password : text.to;
    }

    /** The last at sign before the host. There may be several, since people leave them unescaped in passwords. */
    private static int signBeforeHost(Text text, int first) {
        int last = first;
        for (int at = first + 1; text.at(at) > ' ' && ENDS_HOST.indexOf(text.at(at)) < 0; at++) {
            last = text.at(at) == '@' ? at : last;
        }
        return last;
    }

    private static boolean isPlaceholder(Text text, int start) {
        boolean escape = text.at(start) == '%' && text.is(start + 1, Ascii.DIGIT) && text.is(start + 2, Ascii.HEX);
        return !escape && BEGINS_PLACEHOLDER.indexOf(text.at(start)) >= 0;
    }
}
