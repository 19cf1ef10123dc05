package dev.dialtap.api;

/** Injectable: finds the call that this thread is serving. */
public interface CurrentCall {
    /** This thread's innermost call, or a no-op call if it has none. Keep the result to use it from another thread. */
    TappedCall get();
}
