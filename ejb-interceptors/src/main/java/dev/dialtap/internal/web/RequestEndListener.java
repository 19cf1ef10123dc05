package dev.dialtap.internal.web;

import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;

/**
 * Finishes the call of a request whose exception escaped the filters. No filter sees the container's error response.
 */
public final class RequestEndListener implements ServletRequestListener {
    @Override
    public void requestDestroyed(ServletRequestEvent event) {
        RequestScope scope = RequestScope.of(event.getServletRequest());
        if (scope != null) {
            scope.completion().requestDestroyed();
        }
    }
}
