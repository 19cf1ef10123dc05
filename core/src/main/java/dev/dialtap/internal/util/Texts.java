package dev.dialtap.internal.util;

/** Shortens callers' texts. */
public final class Texts {
    private Texts() {}

    /**
     * Truncates a text longer than {@code maxChars}, without splitting a surrogate pair, and appends the mark to it.
     */
    public static String cut(String text, int maxChars, String mark) {
        if (text.length() <= maxChars) {
            return text;
        }
        boolean splitsPair = Character.isHighSurrogate(text.charAt(maxChars - 1));
        return text.substring(0, splitsPair ? maxChars - 1 : maxChars) + mark;
    }
}
