package dev.dialtap.wire;

/** A response's body once its format is known. The methods are those of {@link ResponseReader}. */
interface ResponseBody extends ByteSink {
    boolean hasEvent();

    long heldBytes();

    void stopAssembling();

    ResponseSummary finish();
}
