package dev.dialtap.internal.protocol;

import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.body.ByteSink;
import org.jspecify.annotations.Nullable;

/** A response's body once its format is known. The methods are those of {@link ResponseReader}. */
interface ResponseBody extends ByteSink {
    boolean hasEvent();

    long heldBytes();

    void stopAssembling();

    ResponseMetadata finish();

    default @Nullable BodyText assembled() {
        return null;
    }
}
