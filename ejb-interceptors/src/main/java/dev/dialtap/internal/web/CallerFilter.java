package dev.dialtap.internal.web;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;

/** Takes the caller as the application's own filters left it: after the last of them, or on the way out if one refused. */
public final class CallerFilter implements ContainerRequestFilter, ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request) {
        if (request.getProperty(RequestScope.ATTRIBUTE) instanceof RequestScope scope) {
            scope.identifyFinally(request::getSecurityContext);
        }
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        filter(request);
    }
}
