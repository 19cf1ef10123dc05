package dev.dialtap.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The benchmark's plan. Every step is bounded in time, so a slower machine takes about as long. */
public final class Benchmark {
    private static final Duration ROUND = Duration.ofMillis(1500);
    private static final Duration WARM_UP = Duration.ofSeconds(150);
    private static final Duration SHORT_WARM_UP = Duration.ofSeconds(20);
    private static final int PASSES = 15;
    private static final int FEW_PASSES = 5;

    private final Path libertyHome;
    private final Path folder;
    private final List<Load> loads = Load.all(1);

    private Benchmark(Path libertyHome, Path folder) throws IOException {
        this.libertyHome = libertyHome;
        this.folder = folder;
    }

    public static void main(String[] arguments) throws Exception {
        Benchmark benchmark = new Benchmark(Path.of(arguments[0]), Path.of(arguments[1]));
        if (arguments.length == 2) {
            benchmark.measure();
        } else if (arguments.length == 4 && arguments[2].equals("profile")) {
            benchmark.profile(arguments[3]);
        } else {
            throw new IllegalArgumentException("Give no arguments, or: profile small|large|stream");
        }
    }

    private void measure() throws Exception {
        for (Load load : loads) {
            System.out.printf(
                    "%s: request %d bytes, answer %d bytes%n",
                    load.name(),
                    load.request().getBytes(UTF_8).length,
                    load.answer().getBytes(UTF_8).length);
        }
        List<Comparison> headline;
        try (Server server = new Server(libertyHome, folder, Map.of())) {
            warmUp(server, loads, WARM_UP);
            headline = compare("SDK off", server, loads, PASSES);
            List<Load> others = new ArrayList<>(Load.all(10));
            others.add(named("large").typographic());
            warmUp(server, others, SHORT_WARM_UP);
            compare("SDK off, ten times the size, and text beyond ASCII", server, others, FEW_PASSES);
        }
        try (Collector collector = new Collector();
                Server server = new Server(libertyHome, folder, collector.sdkEnvironment())) {
            warmUp(server, loads, WARM_UP);
            compare("SDK exporting", server, loads, FEW_PASSES);
            if (collector.receivedBytes() == 0) {
                throw new IllegalStateException("The SDK exported nothing; see " + folder.resolve("console.log"));
            }
        }
        System.out.println(headline.stream()
                .map(comparison -> String.format(Locale.ROOT, "\"%s\":%.2f", comparison.name(), comparison.ratio()))
                .collect(Collectors.joining(",", "\n{", "}")));
    }

    private Load named(String name) {
        return loads.stream()
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The loads are small, large and stream, not " + name));
    }

    private void profile(String name) throws Exception {
        Load load = named(name);
        Path recording = folder.resolve(name + ".jfr");
        // Without this flag, samples inside inlined code are put down to its callers.
        try (Server server = new Server(
                libertyHome, folder, Map.of("JVM_ARGS", "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"))) {
            warmUp(server, List.of(load), WARM_UP.dividedBy(3));
            compare("SDK off", server, List.of(load), FEW_PASSES);
            server.jcmd("JFR.start name=profile settings=profile jdk.ExecutionSample#period=2ms");
            for (int round = 0; round < PASSES; round++) {
                server.uncheckedRound(Variant.DIALTAP, load, ROUND);
            }
            server.jcmd("JFR.stop name=profile filename=" + recording.getFileName());
        }
        Profile.print(recording);
    }

    private static void warmUp(Server server, List<Load> loads, Duration duration) throws Exception {
        for (Instant end = Instant.now().plus(duration); Instant.now().isBefore(end); ) {
            for (Load load : loads) {
                for (Variant variant : Variant.values()) {
                    server.uncheckedRound(variant, load, ROUND);
                }
            }
        }
    }

    private static List<Comparison> compare(String title, Server server, List<Load> loads, int passes)
            throws Exception {
        List<Comparison> comparisons = loads.stream().map(Comparison::new).toList();
        for (int pass = 0; pass < passes; pass++) {
            for (Comparison comparison : comparisons) {
                comparison.addPass(server, ROUND);
            }
        }
        System.out.printf("%n%s: medians of %d rounds, per call%n%s%n", title, passes, Comparison.HEADING);
        comparisons.forEach(comparison -> System.out.println(comparison.rows()));
        return comparisons;
    }
}
