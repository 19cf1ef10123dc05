package dev.dialtap.internal.metrics;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One exported number: a counter if its name ends in {@code _total}, else a gauge. */
public final class Metric {
    private final String name;
    private final String description;
    private final @Nullable String sink;
    private final LongAdder value = new LongAdder();
    private volatile LongConsumer mirror = amount -> {};

    Metric(String name, String description, @Nullable String sink) {
        this.name = name;
        this.description = description;
        this.sink = sink;
    }

    public void add(long amount) {
        value.add(amount);
        mirror.accept(amount);
    }

    public long value() {
        return value.sum();
    }

    /** Repeats the count so far, and every later addition, to a registry whose counters cannot be polled. */
    public void mirrorTo(LongConsumer counter) {
        counter.accept(value());
        mirror = counter;
    }

    public boolean isCounter() {
        return name.endsWith("_total");
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    /** The value of the {@code sink} label, where the number belongs to an application's sink. */
    public @Nullable String sink() {
        return sink;
    }
}
