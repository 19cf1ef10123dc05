package dev.dialtap.internal.call;

import dev.dialtap.api.TappedCall;
import dev.dialtap.internal.capture.CapturedHeaders;

/**
 * The request line and headers of a call.
 *
 * @param uri the raw path and query, credentials masked
 * @param path the decoded path, which may name the API and the deployment
 * @param contentLength -1 if unknown
 */
public record RequestInfo(
        String protocol, String method, String uri, String path, long contentLength, CapturedHeaders headers) {
    private static final String INVOCATION = "CDI";

    /** The invocation of a bean's method, which has no request line of its own. */
    public static RequestInfo ofInvocation(Class<?> bean, String method) {
        return new RequestInfo(
                INVOCATION, "INVOKE", "bean:" + bean.getName() + "/" + method, "", -1, CapturedHeaders.NONE);
    }

    /** Counts that an application added to a call after that call's end. */
    static RequestInfo ofLateUsage() {
        return ofInvocation(TappedCall.class, "addUsage");
    }

    boolean isInvocation() {
        return protocol.equals(INVOCATION);
    }
}
