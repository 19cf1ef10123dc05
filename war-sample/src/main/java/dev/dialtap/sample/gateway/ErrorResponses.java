package dev.dialtap.sample.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.NestingLimitException;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.sample.http.Api;
import dev.dialtap.sample.http.GatewayException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.concurrent.RejectedExecutionException;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** What the client and the log are told of a failure. */
final class ErrorResponses {
    private static final Logger LOG = Logger.getLogger("dev.dialtap.sample");

    private ErrorResponses() {}

    static Response response(Api api, Throwable failure) {
        GatewayException error = error(failure);
        return Response.status(error.status())
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.WWW_AUTHENTICATE, error.status() == 401 ? "Bearer" : null)
                .entity(error.json(api).getBytes(UTF_8))
                .build();
    }

    static String codeInMidStream(IOException failure) {
        if (failure instanceof InterruptedIOException) {
            return "gateway_stopping";
        }
        return failure instanceof HttpTimeoutException ? "upstream_timeout" : "upstream_broken";
    }

    private static GatewayException error(Throwable failure) {
        if (failure instanceof GatewayException error) {
            return error;
        }
        if (failure instanceof StoreUnavailableException) {
            return new GatewayException(503, "store_unavailable", "The usage store cannot be asked now; try again");
        }
        if (failure instanceof NestingLimitException) {
            return new GatewayException(400, "nesting_limit", String.valueOf(failure.getMessage()));
        }
        if (failure instanceof RejectedExecutionException) {
            return new GatewayException(503, "gateway_busy", "The gateway has as many open calls as it may; try again");
        }
        if (failure instanceof InterruptedIOException) {
            return new GatewayException(503, "gateway_stopping", "The gateway is stopping; try again");
        }
        if (failure instanceof HttpTimeoutException && !(failure instanceof HttpConnectTimeoutException)) {
            return new GatewayException(504, "upstream_timeout", "The upstream did not answer in time");
        }
        if (failure instanceof IOException) {
            return new GatewayException(
                    502, "upstream_unreachable", "The upstream could not be reached, or broke off before it answered");
        }
        // Without its message, which can quote a request.
        LOG.severe("A call failed with " + failure.getClass().getName() + " at "
                + Stream.of(failure.getStackTrace()).limit(8).toList());
        return new GatewayException(500, "internal_error", "The gateway failed");
    }
}
