package dev.dialtap.internal.privacy.mask;

import java.util.List;

/** Runs several rules in one pass over a text, calling them only at each trigger: a run of digits, or an at sign. */
record Triggered(Trigger trigger, List<Rule> rules) implements Recogniser {
    enum Trigger {
        /** The first of a run of digits. */
        DIGIT,
        AT_SIGN
    }

    /**
     * Checks the text around one trigger. To keep the pass linear, it reads only up to a fixed bound or the next
     * trigger. Its matches may overlap.
     */
    interface Rule {
        void check(Text text, int at, Matches matches);
    }

    @Override
    public void find(Text text, Matches matches) {
        boolean digits = trigger == Trigger.DIGIT;
        int at = text.from;
        while (true) {
            at = digits ? text.nextDigit(at) : text.next('@', at);
            if (at == text.to) {
                return;
            }
            for (int index = 0; index < rules.size(); index++) {
                rules.get(index).check(text, at, matches);
            }
            at = digits ? text.skip(Ascii.DIGIT, at) : at + 1;
        }
    }
}
