package dev.dialtap.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Run by {@code extras/cli/bench}. The tool's time includes starting Java; DuckDB's is that of its query alone. */
public final class ReportBenchmark {
    private record Row(long calls, BigDecimal cost) {
        Row {
            cost = cost.stripTrailingZeros();
        }
    }

    private ReportBenchmark() {}

    public static void main(String[] arguments) throws IOException, SQLException, InterruptedException {
        Path log = Path.of(arguments[0]);
        long lines = GeneratedLog.write(log, Long.parseLong(arguments[1]) * 1_000_000, Integer.parseInt(arguments[3]));
        System.out.printf(
                "%d lines, %d MB, %d cores%n",
                lines, Files.size(log) / 1_000_000, Runtime.getRuntime().availableProcessors());
        String query = Files.readString(Path.of("extras/cli/sql/duckdb.sql"));
        List<Duration> toolTimes = new ArrayList<>();
        List<Duration> duckTimes = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("SET autoinstall_known_extensions = false");
            sql.execute("SET VARIABLE log = '" + log.toString().replace("'", "''") + "'");
            for (int round = 1; round <= Integer.parseInt(arguments[2]); round++) {
                long start = System.nanoTime();
                Map<String, Row> ofTool = runTool(log);
                long between = System.nanoTime();
                Map<String, Row> ofDuck = runQuery(sql, query);
                duckTimes.add(Duration.ofNanos(System.nanoTime() - between));
                toolTimes.add(Duration.ofNanos(between - start));
                if (ofTool.isEmpty() || !ofTool.equals(ofDuck)) {
                    throw new IllegalStateException("The totals differ:\n" + ofTool + "\n" + ofDuck);
                }
                print("Round " + round + ", totals agree", toolTimes.get(round - 1), duckTimes.get(round - 1));
            }
        }
        print("Median", median(toolTimes), median(duckTimes));
    }

    private static Map<String, Row> runTool(Path log) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process tool = new ProcessBuilder(
                        java, "-jar", "extras/cli/target/dialtap-cli.jar", "report", "--format=csv", log.toString())
                .redirectErrorStream(true)
                .start();
        String csv = new String(tool.getInputStream().readAllBytes(), UTF_8);
        if (tool.waitFor() != 0) {
            throw new IllegalStateException(csv);
        }
        List<List<String>> rows =
                csv.lines().map(line -> List.of(line.split(",", -1))).toList();
        int cost = rows.get(0).indexOf("cost");
        return rows.stream()
                .skip(1)
                .collect(Collectors.toMap(
                        row -> row.get(0), row -> new Row(Long.parseLong(row.get(1)), new BigDecimal(row.get(cost)))));
    }

    private static Map<String, Row> runQuery(Statement sql, String query) throws SQLException {
        Map<String, Row> rows = new HashMap<>();
        try (ResultSet result = sql.executeQuery(query)) {
            while (result.next()) {
                rows.put(result.getString("project"), new Row(result.getLong("calls"), result.getBigDecimal("cost")));
            }
        }
        return rows;
    }

    private static Duration median(List<Duration> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }

    private static void print(String label, Duration tool, Duration duck) {
        System.out.printf("%s: report %d ms, DuckDB %d ms%n", label, tool.toMillis(), duck.toMillis());
    }
}
