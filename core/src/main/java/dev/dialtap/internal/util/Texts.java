package dev.dialtap.internal.util;

/** Shortens callers' texts. */
public final class Texts {
    private Texts() {}

    /** The text itself if it fits. Otherwise its start, without half a surrogate pair, and then the mark. */
    public static String cut(String text, int maxChars, String mark) {
        if (text.length() <= maxChars) {
            return text;
        }
        boolean splitsPair = Character.isHighSurrogate(text.charAt(maxChars - 1));
        return text.substring(0, splitsPair ? maxChars - 1 : maxChars) + mark;
    }
}
