package dev.dialtap.bench;

import dev.dialtap.internal.protocol.RequestParameters;
import dev.dialtap.internal.protocol.ResponseMetadata;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Reads a load's request for its parameters, and its answer for usage and the assembled text. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields up.
public class ScannerBenchmark extends TimedInMicros {
    @Param({"small", "large", "stream"})
    public String load;

    private ReadCall call;

    @Setup
    public void prepare() throws IOException {
        call = new ReadCall(Load.named(load));
    }

    @Benchmark
    public RequestParameters request() {
        return call.readRequest();
    }

    @Benchmark
    public ResponseMetadata answer() {
        return call.readAnswer();
    }
}
