package dev.dialtap.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The rounds of one load. Each pass has a round of every variant, and added cost is taken within a pass. */
final class Comparison {
    static final String HEADING = String.format(
            "%-11s %-8s %8s %7s %8s %9s %15s %9s %9s",
            "load", "variant", "calls/s", "p99 ms", "CPU us", "added us", "(quartiles)", "alloc KB", "added KB");

    private final Load load;
    private final List<Map<Variant, Round>> passes = new ArrayList<>();

    Comparison(Load load) {
        this.load = load;
    }

    /** The order of the variants turns with each pass, so that none always follows the same one. */
    void addPass(Server server, Duration duration) throws Exception {
        List<Variant> order = Arrays.asList(Variant.values());
        Collections.rotate(order, passes.size());
        Map<Variant, Round> pass = new EnumMap<>(Variant.class);
        for (Variant variant : order) {
            pass.put(variant, server.round(variant, load, duration));
        }
        passes.add(pass);
    }

    String name() {
        return load.name();
    }

    /** DialTap's added CPU over Logbook's. */
    double ratio() {
        return median(added(Variant.DIALTAP, Round::cpuMicros)) / median(added(Variant.LOGBOOK, Round::cpuMicros));
    }

    String rows() {
        return Arrays.stream(Variant.values()).map(this::row).collect(Collectors.joining("\n"));
    }

    private String row(Variant variant) {
        double[] addedCpu = added(variant, Round::cpuMicros);
        return String.format(
                Locale.ROOT,
                "%-11s %-8s %8.0f %7.2f %8.0f %9.0f %15s %9.0f %9.0f",
                load.name(),
                variant.label(),
                median(sorted(pass -> of(variant, pass).traffic().callsPerSecond())),
                median(sorted(pass -> of(variant, pass).traffic().p99().toNanos() / 1e6)),
                median(sorted(pass -> of(variant, pass).cpuMicros())),
                median(addedCpu),
                "(" + Math.round(addedCpu[addedCpu.length / 4]) + " to " + Math.round(addedCpu[addedCpu.length * 3 / 4])
                        + ")",
                median(sorted(pass -> of(variant, pass).allocatedKilobytes())),
                median(added(variant, Round::allocatedKilobytes)));
    }

    private double[] added(Variant variant, ToDoubleFunction<Round> cost) {
        return sorted(pass -> cost.applyAsDouble(of(variant, pass)) - cost.applyAsDouble(of(Variant.BARE, pass)));
    }

    private double[] sorted(ToDoubleFunction<Map<Variant, Round>> figure) {
        return passes.stream().mapToDouble(figure).sorted().toArray();
    }

    private static Round of(Variant variant, Map<Variant, Round> pass) {
        return Objects.requireNonNull(pass.get(variant));
    }

    private static double median(double[] sorted) {
        return sorted[sorted.length / 2];
    }
}
