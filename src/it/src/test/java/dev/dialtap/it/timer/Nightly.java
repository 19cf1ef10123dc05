package dev.dialtap.it.timer;

import dev.dialtap.api.OutboundCalls;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Timeout;
import jakarta.ejb.TimerConfig;
import jakarta.ejb.TimerService;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.rest.client.RestClientBuilder;

/** Calls a model from a timer, and so builds its client outside any REST request. */
@Singleton
public class Nightly {
    public static final String QUESTION = "{\"model\":\"wren\"}";

    public enum Way {
        PLAIN,
        REGISTERED,
        MICROPROFILE
    }

    public interface Model extends Closeable {
        @POST
        String ask(String json);
    }

    @Resource
    TimerService timers;

    private Runnable job;

    public CompletableFuture<String> schedule(Way way, String url) {
        CompletableFuture<String> answer = new CompletableFuture<>();
        job = () -> {
            try {
                answer.complete(ask(way, URI.create(url)));
            } catch (IOException | RuntimeException | LinkageError e) {
                answer.completeExceptionally(e);
            }
        };
        timers.createSingleActionTimer(0, new TimerConfig(null, false));
        return answer;
    }

    @Timeout
    void run() {
        job.run();
    }

    private static String ask(Way way, URI url) throws IOException {
        if (way == Way.MICROPROFILE) {
            try (Model model = RestClientBuilder.newBuilder().baseUri(url).build(Model.class)) {
                return model.ask(QUESTION);
            }
        }
        try (Client client = ClientBuilder.newClient()) {
            if (way == Way.REGISTERED) {
                client.register(OutboundCalls.get().restClientFilter());
            }
            return client.target(url).request().post(Entity.json(QUESTION), String.class);
        }
    }
}
