package dev.dialtap.usage;

import dev.dialtap.call.Bodies;
import dev.dialtap.call.Entry;
import dev.dialtap.status.Faults;
import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import dev.dialtap.status.Tally;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The entries that a web module holds back. Each leaves exactly once: to the log, or to the store as a job. */
final class DeferredEntries {
    private final Consumer<Entry> log;
    private final Executor executor;
    private final Limits limits;
    private final Faults faults;
    private final Tally gauge;
    private final Tally dropped;
    private final Underway<Held> all = new Underway<>();
    private final AtomicLong bodyBytes = new AtomicLong();
    private volatile boolean hurried;

    DeferredEntries(Consumer<Entry> log, Executor executor, Limits limits, Meters meters, Faults faults) {
        this.log = log;
        this.executor = executor;
        this.limits = limits;
        this.faults = faults;
        gauge = meters.get(Meter.DEFERRED);
        dropped = meters.get(Meter.DROPPED);
    }

    /** Writes an entry that need not be held after all. */
    void skip(Entry entry) {
        log.accept(entry);
    }

    /** Holds an entry. Past the limit of bytes its bodies go, because an exact bill matters more. */
    Held hold(Entry entry, Runnable afterWrite) {
        long size = entry.bodies().size();
        long before = bodyBytes.getAndAdd(size);
        boolean fits = size == 0 || before < limits.deferredBodyBytes();
        if (!fits) {
            bodyBytes.addAndGet(-size);
        }
        Held held = new Held(
                fits ? entry : entry.withBodies(Bodies.Omitted.BUDGET),
                all.size() < limits.deferredEntries(),
                afterWrite);
        gauge.add(1);
        all.add(held);
        return held;
    }

    /** Ends all waiting, gives the store that long for its last answers, and writes what is left as it stands. */
    void close(Duration patience) {
        hurried = true;
        all.awaitNone(patience).forEach(Held::writeNow);
    }

    /** One entry that is held back. */
    final class Held {
        private final long size;
        private final boolean hasRoom;
        private final Runnable afterWrite;
        private final AtomicBoolean gone = new AtomicBoolean();
        private volatile Entry entry;
        private volatile boolean whole;

        private Held(Entry entry, boolean hasRoom, Runnable afterWrite) {
            this.entry = entry;
            this.hasRoom = hasRoom;
            this.afterWrite = afterWrite;
            size = entry.bodies().size();
        }

        Entry entry() {
            return entry;
        }

        void replace(Entry changed) {
            entry = changed;
        }

        /** If not, the entry is held for one more store operation at most. */
        boolean mayWait() {
            return hasRoom && !hurried;
        }

        /** Writes on the executor: the log and its sinks belong to the application, not to a timer or I/O thread. */
        void write(Entry finished) {
            entry = finished;
            whole = true;
            submit();
        }

        /** Runs a step on the entry's way out. If it throws, nothing else would write the entry, so it goes as it stands. */
        void guard(Runnable step) {
            try {
                step.run();
            } catch (RuntimeException | Error e) {
                faults.report("finishing a deferred entry", e);
                submit();
            }
        }

        /** {@link Store#whenDone} with both handlers under {@link #guard}. */
        <T> void whenDone(CompletableFuture<T> answer, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
            Store.whenDone(
                    answer,
                    faults,
                    value -> guard(() -> onAnswer.accept(value)),
                    failure -> guard(() -> onFailure.accept(failure)));
        }

        private void submit() {
            try {
                executor.execute(this::writeNow);
            } catch (RuntimeException rejected) {
                writeNow();
            }
        }

        /** Lets go of an entry that the store has taken over, and counts it there. */
        void handOver(Tally stored) {
            if (gone.compareAndSet(false, true)) {
                stored.add(1);
                release();
            }
        }

        private void writeNow() {
            if (!gone.compareAndSet(false, true)) {
                return;
            }
            try {
                log.accept(whole ? entry : Rollup.SHORT.addTo(entry));
                faults.guard("marking a background job as written", afterWrite);
            } catch (RuntimeException e) {
                dropped.add(1);
                faults.report("passing on a deferred entry", e);
            } finally {
                release();
            }
        }

        private void release() {
            bodyBytes.addAndGet(-size);
            gauge.add(-1);
            all.remove(this);
        }
    }
}
