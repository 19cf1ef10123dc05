package dev.dialtap.it.caller;

import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;

/** A MicroProfile Rest Client. */
@Consumes("application/json")
public interface ModelApi {
    @POST
    Response ask(@HeaderParam("x-api-key") String header, @QueryParam("key") String key, String json);

    @POST
    CompletionStage<Response> askAsync(
            @HeaderParam("x-api-key") String header, @QueryParam("key") String key, String json);
}
