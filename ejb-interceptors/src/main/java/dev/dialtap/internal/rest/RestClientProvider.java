package dev.dialtap.internal.rest;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.internal.server.OutboundOnlyModules;
import dev.dialtap.internal.server.RuntimeRegistry;
import jakarta.annotation.Priority;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.ext.WriterInterceptor;
import jakarta.ws.rs.ext.WriterInterceptorContext;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * The filter that every REST client on Liberty loads as a service of {@code Providers}. It also copies request bodies.
 *
 * <p>A client that is built outside a REST request gets its filters from the server's first application, even once that
 * has stopped. So this filter leaves other applications' clients alone, and {@link AddedRestCallFilter} covers this
 * application's.
 */
@ConstrainedTo(RuntimeType.CLIENT)
@Priority(Integer.MAX_VALUE)
public final class RestClientProvider extends RestCallFilter implements WriterInterceptor {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");
    private static final AtomicBoolean MISSED = new AtomicBoolean();

    @Override
    public void aroundWriteTo(WriterInterceptorContext context) throws IOException {
        Object noted = context.getProperty(RestCallFilter.CALL);
        if (!(noted instanceof OutboundCall call)) {
            if (noted == null) {
                warnOfMissingFilter();
            }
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
    boolean actsFor(Configuration client) {
        return client.isRegistered(RestClientProvider.class)
                && !client.isRegistered(RestCallFilter.class)
                && !client.isRegistered(AddedRestCallFilter.class);
    }

    private static void warnOfMissingFilter() {
        try {
            RuntimeRegistry runtimes = OutboundExtension.runtimes();
            if (runtimes != null && !MISSED.getAndSet(true) && OutboundOnlyModules.isOn()) {
                runtimes.faults()
                        .log(
                                Level.WARNING,
                                "DialTap cannot see a Jakarta REST client that was built outside a REST request, because"
                                        + " the server gave it another application's filters. If it calls models, add"
                                        + " .register(OutboundCalls.get().restClientFilter()) to it");
            }
        } catch (RuntimeException | LinkageError e) {
            LOG.log(Level.FINE, "DialTap cannot read its settings", e);
        }
    }
}
