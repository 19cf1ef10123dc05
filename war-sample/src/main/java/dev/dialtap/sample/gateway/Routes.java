package dev.dialtap.sample.gateway;

import dev.dialtap.api.CurrentCall;
import dev.dialtap.sample.http.Api;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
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

/** The gateway's routes. None of them mentions analytics: the module sees every REST call. */
@Path("/")
@ApplicationScoped
public class Routes {
    @Inject
    private Gateway gateway;

    @Inject
    private CallExecutor executor;

    @Inject
    private CurrentCall currentCall;

    @POST
    @Path("openai/deployments/{name}/chat/completions")
    public void chatOf(
            @PathParam("name") String name, @Context HttpServletRequest request, @Suspended AsyncResponse client)
            throws IOException {
        post(Api.CHAT, name, request, client);
    }

    @POST
    @Path("openai/deployments/{name}/embeddings")
    public void embeddingsOf(
            @PathParam("name") String name, @Context HttpServletRequest request, @Suspended AsyncResponse client)
            throws IOException {
        post(Api.EMBEDDINGS, name, request, client);
    }

    @POST
    @Path("openai/v1/chat/completions")
    public void chat(@Context HttpServletRequest request, @Suspended AsyncResponse client) throws IOException {
        post(Api.CHAT, null, request, client);
    }

    @POST
    @Path("openai/v1/embeddings")
    public void embeddings(@Context HttpServletRequest request, @Suspended AsyncResponse client) throws IOException {
        post(Api.EMBEDDINGS, null, request, client);
    }

    @POST
    @Path("openai/v1/responses")
    public void responses(@Context HttpServletRequest request, @Suspended AsyncResponse client) throws IOException {
        post(Api.RESPONSES, null, request, client);
    }

    @POST
    @Path("anthropic/v1/messages")
    public void messages(@Context HttpServletRequest request, @Suspended AsyncResponse client) throws IOException {
        post(Api.MESSAGES, null, request, client);
    }

    @GET
    @Path("openai/v1/responses/{id}")
    public void storedResponse(
            @PathParam("id") String id, @Context HttpServletRequest request, @Suspended AsyncResponse client) {
        ClientRequest clientRequest = ClientRequest.of(request, currentCall.get());
        executor.answer(client, Api.RESPONSES, () -> gateway.fetch(clientRequest, id));
    }

    private void post(Api api, @Nullable String deployment, HttpServletRequest request, AsyncResponse client)
            throws IOException {
        ClientRequest clientRequest = ClientRequest.of(request, currentCall.get());
        InputStream content = request.getInputStream();
        executor.answer(client, api, () -> gateway.post(clientRequest, api, deployment, content));
    }
}
