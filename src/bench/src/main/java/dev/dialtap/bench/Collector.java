package dev.dialtap.bench;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback OTLP endpoint that takes everything and keeps nothing. */
final class Collector implements AutoCloseable {
    private final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final AtomicLong received = new AtomicLong();

    Collector() throws IOException {
        http.createContext("/", exchange -> {
            received.addAndGet(exchange.getRequestBody().transferTo(OutputStream.nullOutputStream()));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        http.start();
    }

    /** The queues are long, since a span that the SDK drops would make the figures look better. */
    Map<String, String> sdkEnvironment() {
        return Map.of(
                "OTEL_SDK_DISABLED", "false",
                "OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf",
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                        "http://localhost:" + http.getAddress().getPort(),
                "OTEL_BSP_MAX_QUEUE_SIZE", "65536",
                "OTEL_BLRP_MAX_QUEUE_SIZE", "65536",
                "OTEL_BSP_SCHEDULE_DELAY", "100",
                "OTEL_BLRP_SCHEDULE_DELAY", "100");
    }

    long receivedBytes() {
        return received.get();
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
