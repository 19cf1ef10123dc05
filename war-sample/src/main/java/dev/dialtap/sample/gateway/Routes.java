package dev.dialtap.sample.gateway;

import dev.dialtap.api.CurrentCall;
import dev.dialtap.sample.http.Operation;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The gateway's routes. They need no {@code @Analytics}, because DialTap sees every REST call. */
@Path("/")
@ApplicationScoped
public class Routes {
    @Inject
    private Gateway gateway;

    @Inject
    private CallExecutor executor;

    @Inject
    private CurrentCall currentCall;

    @Context
    private HttpServletRequest servletRequest;

    @POST
    @Path("openai/deployments/{name}/chat/completions")
    public void chatOf(@PathParam("name") String name, @Suspended AsyncResponse client) throws IOException {
        post(Operation.CHAT, name, client);
    }

    @POST
    @Path("openai/deployments/{name}/embeddings")
    public void embeddingsOf(@PathParam("name") String name, @Suspended AsyncResponse client) throws IOException {
        post(Operation.EMBEDDINGS, name, client);
    }

    @POST
    @Path("openai/v1/chat/completions")
    public void chat(@Suspended AsyncResponse client) throws IOException {
        post(Operation.CHAT, null, client);
    }

    @POST
    @Path("openai/v1/embeddings")
    public void embeddings(@Suspended AsyncResponse client) throws IOException {
        post(Operation.EMBEDDINGS, null, client);
    }

    @POST
    @Path("openai/v1/responses")
    public void responses(@Suspended AsyncResponse client) throws IOException {
        post(Operation.RESPONSES, null, client);
    }

    @POST
    @Path("openai/v1/responses/compact")
    public void compact(@Suspended AsyncResponse client) throws IOException {
        post(Operation.COMPACT, null, client);
    }

    @POST
    @Path("openai/v1/responses/input_tokens")
    public void inputTokens(@Suspended AsyncResponse client) throws IOException {
        post(Operation.INPUT_TOKENS, null, client);
    }

    @POST
    @Path("anthropic/v1/messages")
    public void messages(@Suspended AsyncResponse client) throws IOException {
        post(Operation.MESSAGES, null, client);
    }

    @POST
    @Path("anthropic/v1/messages/count_tokens")
    public void countTokens(@Suspended AsyncResponse client) throws IOException {
        post(Operation.COUNT_TOKENS, null, client);
    }

    @GET
    @Path("openai/v1/responses/{id}")
    public void fetchResponse(@PathParam("id") String id, @Suspended AsyncResponse client) {
        stored(Operation.FETCH_RESPONSE, id, client);
    }

    @POST
    @Path("openai/v1/responses/{id}/cancel")
    public void cancelResponse(@PathParam("id") String id, @Suspended AsyncResponse client) {
        stored(Operation.CANCEL_RESPONSE, id, client);
    }

    @DELETE
    @Path("openai/v1/responses/{id}")
    public void deleteResponse(@PathParam("id") String id, @Suspended AsyncResponse client) {
        stored(Operation.DELETE_RESPONSE, id, client);
    }

    @GET
    @Path("openai/v1/models")
    public void openAiModels(@Suspended AsyncResponse client) {
        models(Operation.OPENAI_MODELS, null, client);
    }

    @GET
    @Path("openai/v1/models/{name}")
    public void openAiModel(@PathParam("name") String name, @Suspended AsyncResponse client) {
        models(Operation.OPENAI_MODELS, name, client);
    }

    @GET
    @Path("anthropic/v1/models")
    public void anthropicModels(@Suspended AsyncResponse client) {
        models(Operation.ANTHROPIC_MODELS, null, client);
    }

    @GET
    @Path("anthropic/v1/models/{name}")
    public void anthropicModel(@PathParam("name") String name, @Suspended AsyncResponse client) {
        models(Operation.ANTHROPIC_MODELS, name, client);
    }

    private void post(Operation operation, @Nullable String deployment, AsyncResponse client) throws IOException {
        ClientRequest request = request();
        InputStream content = servletRequest.getInputStream();
        executor.execute(
                client, request.call(), operation, () -> gateway.post(request, operation, deployment, content));
    }

    private void stored(Operation operation, String id, AsyncResponse client) {
        ClientRequest request = request();
        executor.execute(client, request.call(), operation, () -> gateway.stored(request, operation, id));
    }

    private void models(Operation operation, @Nullable String name, AsyncResponse client) {
        ClientRequest request = request();
        executor.execute(client, request.call(), operation, () -> gateway.models(request, operation, name));
    }

    private ClientRequest request() {
        return ClientRequest.of(servletRequest, currentCall.get());
    }
}
