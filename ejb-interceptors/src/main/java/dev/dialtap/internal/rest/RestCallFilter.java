package dev.dialtap.internal.rest;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import dev.dialtap.internal.call.BlockingAttempt;
import dev.dialtap.internal.call.OutboundHandle;
import dev.dialtap.internal.call.ThreadContext;
import dev.dialtap.internal.call.outbound.DefaultOutboundCalls;
import dev.dialtap.internal.liberty.PrivateName;
import dev.dialtap.internal.liberty.RestClientStack;
import dev.dialtap.internal.util.ModuleLoaders;
import jakarta.annotation.Priority;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.core.Configuration;
import java.io.InputStream;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for the Jakarta REST client and MicroProfile Rest Client. It is last for the request and first for the
 * response, so it sees what is sent and received. {@link RestClientProvider} takes the request's body.
 */
@Priority(Integer.MAX_VALUE)
public class RestCallFilter implements ClientRequestFilter, ClientResponseFilter {
    /** The name of the request property that holds the outbound call, or {@code false} if the request is not logged. */
    static final String CALL = OutboundCall.class.getName();

    private final @Nullable ClassLoader home = ModuleLoaders.current();

    /**
     * Whether this filter logs the client's requests. A client may have several DialTap filters, and only one may log.
     */
    boolean actsFor(Configuration client) {
        return true;
    }

    @Override
    public void filter(ClientRequestContext request) {
        if (!actsFor(request.getConfiguration())) {
            return;
        }
        try {
            if (BlockingAttempt.isUnanswered() && RestClientStack.blockingSends() <= 1) {
                BlockingAttempt.failUnanswered();
            }
            OutboundCall call = ((DefaultOutboundCalls) OutboundCalls.get())
                    .begin(
                            RestCallFilter.class,
                            home,
                            request.getMethod(),
                            request.getUri(),
                            new StringHeaders(request))
                    .orElse(null);
            request.setProperty(CALL, call == null ? false : call);
            if (call instanceof OutboundHandle attempt) {
                attempt.onTheWire();
                // An attempt that is still unanswered here is an outer send, in which this request is nested. Keep
                // tracking the outer one.
                if (!BlockingAttempt.isUnanswered() && RestClientStack.isInBlockingSend()) {
                    BlockingAttempt.begin(attempt, RestClientStack::isInBlockingSend);
                }
            }
            // Mask the container's span even if an outer tap writes the entry, since its URL may hold the vendor's key.
            if ((call != null ? call : ThreadContext.current().sending()) instanceof OutboundHandle handle) {
                handle.maskContainerSpan(request.getProperty(PrivateName.CLIENT_SPAN.member()));
            }
        } catch (RuntimeException | Error e) {
            OutboundExtension.report("opening an outbound call", e);
        }
    }

    @Override
    public void filter(ClientRequestContext request, ClientResponseContext response) {
        if (actsFor(request.getConfiguration()) && request.getProperty(CALL) instanceof OutboundCall call) {
            call.responseStarted(response.getStatus(), response.getHeaders());

            InputStream body = response.getEntityStream();
            if (body == null) {
                call.completed();
            } else {
                response.setEntityStream(call.responseBody(body));
            }
        }
    }

    /** Converts the headers only if they are read, since that runs the application's converters. */
    private static final class StringHeaders extends AbstractMap<String, List<String>> {
        private final ClientRequestContext request;

        StringHeaders(ClientRequestContext request) {
            this.request = request;
        }

        @Override
        public Set<Map.Entry<String, List<String>>> entrySet() {
            return request.getStringHeaders().entrySet();
        }
    }
}
