package dev.dialtap.it.probe;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Latches that a test opens over HTTP, to steer the probe without sleeping. */
@Path("gates")
public class Gates {
    private static final Map<String, CompletableFuture<Void>> BY_NAME = new ConcurrentHashMap<>();

    static CompletableFuture<Void> named(String name) {
        return BY_NAME.computeIfAbsent(name, key -> new CompletableFuture<>());
    }

    @GET
    @Path("{name}")
    public void open(@PathParam("name") String name) {
        named(name).complete(null);
    }
}
