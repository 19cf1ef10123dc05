package dev.dialtap.sample.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.NestingLimitException;
import dev.dialtap.api.StoreUnavailableException;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.Operation;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** Turns a failure into the client's error response. */
final class ErrorResponses {
    static final String SHOULD_RETRY = "x-should-retry";
    private static final Logger LOG = Logger.getLogger("dev.dialtap.sample");

    private ErrorResponses() {}

    static Response response(TappedCall call, Operation operation, Throwable failure) {
        GatewayException error = classify(failure);
        ErrorCode code = error.code();
        // Report the code, because DialTap reads it from the body only on the routes of an LLM API.
        call.failed(code.text());
        // Tell the client not to retry a billed call that reached the upstream. The SDKs retry every 5xx by default,
        // and the
        // vendor would charge for each attempt.
        boolean reachedUpstream = failure instanceof IOException
                ? code != ErrorCode.UPSTREAM_UNREACHABLE
                : code == ErrorCode.UPSTREAM_FAILED;
        return Response.status(error.status())
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.WWW_AUTHENTICATE, error.status() == 401 ? "Bearer" : null)
                .header(HttpHeaders.ACCEPT_ENCODING, code == ErrorCode.UNSUPPORTED_ENCODING ? "gzip, deflate" : null)
                .header(SHOULD_RETRY, reachedUpstream && operation.isBilled() ? "false" : null)
                .entity(error.json(operation).toString().getBytes(UTF_8))
                .build();
    }

    static GatewayException classify(Throwable failure) {
        if (failure instanceof GatewayException error) {
            return error;
        }
        if (failure instanceof StoreUnavailableException) {
            return new GatewayException(ErrorCode.STORE_UNAVAILABLE, "The usage store is unavailable; try again");
        }
        if (failure instanceof NestingLimitException) {
            return new GatewayException(ErrorCode.NESTING_LIMIT, String.valueOf(failure.getMessage()));
        }
        if (failure instanceof InterruptedIOException) {
            return new GatewayException(
                    ErrorCode.GATEWAY_STOPPING, "The gateway stopped before the answer was complete");
        }
        if (failure instanceof ConnectException
                || failure instanceof HttpConnectTimeoutException
                || failure instanceof SSLHandshakeException) {
            return new GatewayException(ErrorCode.UPSTREAM_UNREACHABLE, "The upstream could not be reached");
        }
        if (failure instanceof HttpTimeoutException) {
            return new GatewayException(ErrorCode.UPSTREAM_TIMEOUT, "The upstream did not answer in time");
        }
        if (failure instanceof IOException) {
            return new GatewayException(
                    ErrorCode.UPSTREAM_BROKEN, "The upstream broke off before its answer was complete");
        }
        // The exception's message is left out because it can quote a request.
        LOG.severe("A call failed with " + failure.getClass().getName() + " at "
                + Stream.of(failure.getStackTrace()).limit(8).toList());
        return new GatewayException(ErrorCode.INTERNAL_ERROR, "The gateway failed");
    }
}
