package dev.dialtap.internal.outbound;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import jakarta.annotation.Priority;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The adapter for every Jakarta REST client and MicroProfile Rest Client, which on Liberty load the services of
 * {@code Providers}. It is last for the request and first for the response, so it sees what is sent and received.
 */
@ConstrainedTo(RuntimeType.CLIENT)
@Priority(Integer.MAX_VALUE)
public final class RestClientFilter implements ClientRequestFilter, WriterInterceptor, ClientResponseFilter {
    private static final String CALL = OutboundCall.class.getName();

    @Override
    public void filter(ClientRequestContext request) {
        OutboundCall call = OutboundCalls.get()
                .begin(request.getMethod(), request.getUri(), new StringHeaders(request))
                .orElse(null);
        if (call != null) {
            request.setProperty(CALL, call);
            BlockedSender.watch(call);
        } else if (request.getProperty(CALL) != null) {
            // An invocation may be sent more than once.
            request.removeProperty(CALL);
        }
    }

    @Override
    public void aroundWriteTo(WriterInterceptorContext context) throws IOException {
        if (!(context.getProperty(CALL) instanceof OutboundCall call)) {
            context.proceed();
            return;
        }
        OutputStream body = context.getOutputStream();
        context.setOutputStream(call.requestBody(body));
        try {
            context.proceed();
        } catch (IOException | RuntimeException e) {
            call.failed(e);
            throw e;
        } finally {
            context.setOutputStream(body);
        }
    }

    @Override
    public void filter(ClientRequestContext request, ClientResponseContext response) {
        if (request.getProperty(CALL) instanceof OutboundCall call) {
            call.responseStarted(response.getStatus(), response.getHeaders());
            BlockedSender.answered(call);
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
