package dev.dialtap.it.usage;

import dev.dialtap.it.support.Checkout;
import dev.dialtap.it.support.Patience;
import dev.dialtap.it.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import redis.embedded.core.ExecutableProvider;

/** A real Redis on a free loopback port: {@code redis-server} from the PATH, else the one that Maven brings. */
final class Redis implements AutoCloseable {
    private final int port = Ports.free();
    private Process process;

    void start() throws IOException {
        Path installed = Checkout.program("redis-server").orElse(null);
        String program = installed != null
                ? installed.toString()
                : ExecutableProvider.newJarResourceProvider().get().getPath();
        Path log = Checkout.freshFolder("redis").resolve("log");
        process = new ProcessBuilder(program, "--bind", "127.0.0.1", "--port", Integer.toString(port), "--save", "")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        Patience.until("Redis is ready").until(() -> Files.readString(log).contains("Ready to accept"));
    }

    String uri() {
        return "redis://127.0.0.1:" + port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
