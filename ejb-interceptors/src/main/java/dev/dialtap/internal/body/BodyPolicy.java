package dev.dialtap.internal.body;

import dev.dialtap.internal.capture.Identity;

/** Leaves out the bodies of secured callers, and all bodies where collecting them is off. */
public record BodyPolicy(boolean collectsBodies) implements BodyFilter {
    @Override
    public Bodies filter(Bodies bodies, Identity caller) {
        if (caller.secured()) {
            return Bodies.Omitted.SECURED;
        }
        return collectsBodies ? bodies : Bodies.Omitted.DISABLED;
    }
}
