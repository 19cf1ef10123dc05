package dev.dialtap.internal.store;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of a stored record, which the store does not interpret. The array is never changed once it is wrapped. */
@SuppressWarnings("ArrayRecordComponent") // equals and hashCode compare the bytes.
public record StoredRecord(byte[] array) {
    public static final StoredRecord EMPTY = new StoredRecord(new byte[0]);

    public int size() {
        return array.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoredRecord bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(array);
    }
}
