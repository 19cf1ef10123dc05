package dev.dialtap.internal.web;

import jakarta.servlet.ServletContext;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.Context;

/** Makes each request that reaches Jakarta REST a call, before any of the application's filters can refuse it. */
@PreMatching
public final class RestEntryFilter implements ContainerRequestFilter {
    @Context
    private ServletContext module;

    private volatile boolean setUpChecked;

    @Override
    public void filter(ContainerRequestContext request) {
        if (request.getProperty(RequestScope.ATTRIBUTE) instanceof RequestScope scope) {
            scope.restReached(request.getUriInfo());
        } else if (!setUpChecked) {
            setUpChecked = true;
            SetupCheck.checkListener(module);
        }
    }
}
