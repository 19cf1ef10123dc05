package dev.dialtap.sample.gateway;

import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.GatewayException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;

/** Puts what Jakarta REST itself refuses, such as an unknown path or method, in an API's error shape. */
@Provider
public class RoutingErrorMapper implements ExceptionMapper<WebApplicationException> {
    @Context
    private UriInfo uri;

    @Override
    public Response toResponse(WebApplicationException exception) {
        Response refused = exception.getResponse();
        GatewayException error = new GatewayException(
                refused.getStatus(),
                "no_such_route",
                refused.getStatusInfo().getReasonPhrase() + ": the gateway has no route for this request");
        return Response.fromResponse(ErrorResponses.response(
                        uri.getPath().matches("/?anthropic/.*") ? Api.MESSAGES : Api.CHAT, error))
                .header(HttpHeaders.ALLOW, refused.getHeaderString(HttpHeaders.ALLOW))
                .build();
    }
}
