package dev.dialtap.it.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.microprofile.context.ThreadContext;

/** Answers in every way that a resource has. */
@Path("/")
@Produces("application/json")
@ApplicationScoped
public class ChatResource {
    @Resource
    ManagedExecutorService executor;

    @POST
    @Path("chat/completions")
    public Response answer(String question, @QueryParam("way") String way) throws IOException {
        byte[] bytes = Answer.JSON.getBytes(UTF_8);
        return switch (way) {
            case "input-stream" -> Response.ok(new ByteArrayInputStream(bytes)).build();
            case "streaming-output" ->
                Response.ok((StreamingOutput) out -> out.write(bytes)).build();
            case "raw-deflate" ->
                Response.ok(rawDeflate(bytes)).encoding("deflate").build();
            case "redirect" ->
                Response.temporaryRedirect(URI.create("https://elsewhere.example/"))
                        .build();
            case "refuses" -> throw new WebApplicationException(409);
            case "throws" -> throw new IllegalStateException();
            default -> Response.ok(bytes).build();
        };
    }

    @POST
    @Path("target")
    public String target() {
        return Answer.JSON;
    }

    @POST
    @Path("stage/chat/completions")
    public CompletionStage<String> stage(String question) {
        return executor.supplyAsync(() -> Answer.JSON).thenApplyAsync(String::strip, executor);
    }

    /** A task that brings its own context, here an empty one, gets none from the executor. */
    @POST
    @Path("own-context/chat/completions")
    public String ownContext(String question) throws ExecutionException, InterruptedException {
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        ThreadContext empty = ThreadContext.builder()
                .propagated()
                .cleared()
                .unchanged(ThreadContext.ALL_REMAINING)
                .build();
        CompletableFuture<ClassLoader> seen = new CompletableFuture<>();
        executor.execute(empty.contextualRunnable(
                () -> seen.complete(Thread.currentThread().getContextClassLoader())));
        return seen.get() == application ? "{}" : Answer.JSON;
    }

    @POST
    @Path("suspended/chat/completions")
    public void suspended(String question, @Suspended AsyncResponse response) {
        executor.execute(() -> response.resume(Answer.JSON));
    }

    @POST
    @Path("events/chat/completions")
    @Produces("text/event-stream")
    public void events(String question, @Context Sse sse, @Context SseEventSink sink) {
        executor.execute(() -> {
            try (sink) {
                sink.send(sse.newEvent(Answer.JSON)).toCompletableFuture().join();
            }
        });
    }

    private static byte[] rawDeflate(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed, new Deflater(Deflater.DEFAULT_COMPRESSION, true))) {
            out.write(plain);
        }
        return packed.toByteArray();
    }
}
