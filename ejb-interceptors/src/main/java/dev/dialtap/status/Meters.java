package dev.dialtap.status;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** All numbers of one application, shared by its web modules. */
public final class Meters {
    private final Map<Meter, Tally> fixed = new EnumMap<>(Meter.class);
    private final List<Tally> all = new CopyOnWriteArrayList<>();
    private final List<Consumer<Tally>> exporters = new ArrayList<>();

    public Meters() {
        for (Meter meter : Meter.values()) {
            fixed.put(meter, new Tally(meter.metricName(), meter.description(), null));
        }
        all.addAll(fixed.values());
    }

    public Tally get(Meter meter) {
        return requireNonNull(fixed.get(meter));
    }

    /** The number with this name and sink label, made on first use. */
    public synchronized Tally ofSink(String name, String description, String sink) {
        for (Tally known : all) {
            if (known.name().equals(name) && sink.equals(known.sink())) {
                return known;
            }
        }
        Tally tally = new Tally(name, description, sink);
        all.add(tally);
        exporters.forEach(exporter -> exporter.accept(tally));
        return tally;
    }

    /** Shows the exporter every number, now and as more are made. */
    public synchronized void exportTo(Consumer<Tally> exporter) {
        exporters.add(exporter);
        all.forEach(exporter);
    }

    public List<Tally> all() {
        return List.copyOf(all);
    }
}
