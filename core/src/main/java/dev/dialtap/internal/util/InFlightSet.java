package dev.dialtap.internal.util;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Work in flight, which a stopping application waits for. */
public final class InFlightSet<T> {
    private final Set<T> items = new HashSet<>();

    public synchronized void add(T item) {
        items.add(item);
    }

    public synchronized void remove(T item) {
        items.remove(item);
        if (items.isEmpty()) {
            notifyAll();
        }
    }

    public synchronized int size() {
        return items.size();
    }

    /** Waits until the set is empty or the timeout has passed, and returns the items that are left. */
    public synchronized List<T> awaitNone(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (!items.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return List.copyOf(items);
    }
}
