package dev.dialtap.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback server that stands in for models and applications. Each request has a thread. */
public final class Upstream implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Script> scripts = new ConcurrentHashMap<>();
    private final HttpServer server;

    /** What a deployment does with a request. */
    public interface Script {
        void play(HttpExchange exchange, String request) throws IOException, InterruptedException;
    }

    public Upstream() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::take);
        server.setExecutor(threads);
        server.start();
    }

    /** Makes the sample send these deployments' calls here. */
    public ServerPlan serving(ServerPlan plan, String... deployments) {
        for (String name : deployments) {
            plan.property("gateway.deployments." + name + ".endpoint", url(name));
        }
        return plan;
    }

    public String url(String deployment) {
        return "http://localhost:" + server.getAddress().getPort() + "/" + deployment;
    }

    public void on(String deployment, Script script) {
        scripts.put(deployment, script);
    }

    public static void answer(HttpExchange exchange, String json) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(json.getBytes(UTF_8));
    }

    /** Sends a piece of a stream, and before the first one its headers. */
    public static void stream(HttpExchange exchange, String piece) throws IOException {
        if (exchange.getResponseCode() < 0) {
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
        }
        exchange.getResponseBody().write(piece.getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    /** After an exception the server drops the connection, as a broken upstream does. */
    private void take(HttpExchange exchange) throws IOException {
        String deployment = exchange.getRequestURI().getPath().split("/", 3)[1];
        try {
            scripts.get(deployment)
                    .play(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        } catch (InterruptedException closed) {
            throw new InterruptedIOException();
        }
        exchange.close();
    }
}
