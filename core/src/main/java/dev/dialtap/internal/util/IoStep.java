package dev.dialtap.internal.util;

import java.io.IOException;

/** Work that reads or writes. */
public interface IoStep<T> {
    T run() throws IOException;
}
