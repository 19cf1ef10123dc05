package dev.dialtap.bench.server;

import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;

/** Makes one outbound call, to the bare application on this server. */
@ApplicationScoped
@Path("relay")
public class Relay {
    private static final String MODEL = "http://localhost:" + System.getenv("BENCH_PORT") + "/bare/v1/";

    private final Client client = ClientBuilder.newClient();

    @POST
    @Path("{load}")
    public byte[] relay(@PathParam("load") String load, byte[] request) {
        return client.target(MODEL + load + "/chat/completions").request().post(Entity.json(request), byte[].class);
    }

    @PreDestroy
    void close() {
        client.close();
    }
}
