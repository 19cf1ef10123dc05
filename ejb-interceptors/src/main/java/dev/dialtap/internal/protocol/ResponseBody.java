package dev.dialtap.internal.protocol;

import dev.dialtap.internal.body.ByteSink;
/** A response's body once its format is known. The methods are those of {@link ResponseReader}. */
interface ResponseBody extends ByteSink {
    boolean hasEvent();

    long heldBytes();

    void stopAssembling();

    ResponseMetadata finish();
}
