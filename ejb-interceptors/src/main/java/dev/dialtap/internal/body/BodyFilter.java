package dev.dialtap.internal.body;

import dev.dialtap.internal.capture.Identity;

/** Changes or removes a call's bodies before any span, store, queue or sink gets them. Filtering twice must change nothing more. */
public interface BodyFilter {
    Bodies filter(Bodies bodies, Identity caller);
}
