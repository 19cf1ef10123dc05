package dev.dialtap.it.probe;

import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;

/** Every way for a call to end badly. */
@Path("failures")
@Produces("application/json")
public class Failures {
    private static final String MESSAGE_START =
            "{\"type\":\"message_start\",\"message\":{\"id\":\"m1\",\"usage\":{\"input_tokens\":25,\"output_tokens\":1}}}";

    @Inject
    Workers workers;

    @POST
    @Path("throws/chat/completions")
    public String unmapped(String question, @Context UriInfo uri) {
        throw new IllegalStateException("cannot reach " + uri.getRequestUri());
    }

    @POST
    @Path("mapped/chat/completions")
    public String mapped(String question) {
        throw new NoSuchElementException();
    }

    @POST
    @Path("stage/chat/completions")
    public CompletionStage<String> failedStage(String question) {
        return CompletableFuture.supplyAsync(
                () -> {
                    throw new ArithmeticException();
                },
                workers);
    }

    @POST
    @Path("timeout/chat/completions")
    public void neverResumed(String question, @Suspended AsyncResponse response) {
        response.setTimeout(50, TimeUnit.MILLISECONDS);
    }

    @POST
    @Path("empty/{status}/chat/completions")
    public Response empty(String question, @PathParam("status") int status) {
        return Response.status(status).build();
    }

    @POST
    @Path("midstream/chat/completions")
    @Produces("text/event-stream")
    public StreamingOutput midStream(String question) {
        return out -> {
            Canned.send(out, Canned.FIRST);
            throw new UnsupportedOperationException();
        };
    }

    @POST
    @Path("endless-output/v1/messages")
    @Produces("text/event-stream")
    public StreamingOutput endlessOutput(String question) {
        return out -> {
            Canned.send(out, MESSAGE_START);
            try {
                while (true) {
                    Canned.send(out, "{\"type\":\"ping\"}");
                }
            } finally {
                Logger.getLogger("probe").warning("the probe saw the client leave");
            }
        };
    }

    @POST
    @Path("endless-sink/v1/messages")
    @Produces("text/event-stream")
    public void endlessSink(String question, @Context Sse sse, @Context SseEventSink sink) {
        workers.execute(() -> {
            try (sink) {
                sink.send(sse.newEvent(MESSAGE_START)).toCompletableFuture().join();
                while (!sink.isClosed()) {
                    sink.send(sse.newEvent("{\"type\":\"ping\"}"))
                            .toCompletableFuture()
                            .join();
                }
            }
        });
    }

    /** The application's own error answer. */
    @Provider
    public static class Mapper implements ExceptionMapper<NoSuchElementException> {
        @Override
        public Response toResponse(NoSuchElementException exception) {
            return Response.status(404)
                    .type("application/json")
                    .entity("{\"error\":{\"type\":\"model_not_found\"}}")
                    .build();
        }
    }
}
