package dev.dialtap.usage;

import java.util.List;

/**
 * Where a call stands in the store. The ids are random, so two roots with one trace id never meet.
 *
 * @param above the ancestors that it reports to through the store; those that enclose it in this process are not listed
 */
record Place(String tree, String call, List<String> above) {
    static Place root() {
        return new Place(Tokens.random(16), newCallId(), List.of());
    }

    static String newCallId() {
        return Tokens.random(8);
    }

    /** The place of a call that this one encloses. */
    Place nested() {
        return new Place(tree, newCallId(), above);
    }
}
