package dev.dialtap.call;

import dev.dialtap.api.TappedCall;
import dev.dialtap.capture.HeaderFacts;

/**
 * A call as it comes in.
 *
 * @param uri the raw path and query, credentials masked
 * @param path the decoded path, which may name the API and the deployment
 * @param contentLength -1 if unknown
 */
public record Arrival(
        String protocol, String method, String uri, String path, long contentLength, HeaderFacts headers) {
    private static final String INVOCATION = "CDI";

    /** The invocation of a bean's method, which has no request line of its own. */
    public static Arrival ofInvocation(Class<?> bean, String method) {
        return new Arrival(INVOCATION, "INVOKE", "bean:" + bean.getName() + "/" + method, "", -1, HeaderFacts.NONE);
    }

    /** Usage that an application added to a call after that call's end. */
    static Arrival ofLateUsage() {
        return ofInvocation(TappedCall.class, "addUsage");
    }

    boolean isInvocation() {
        return protocol.equals(INVOCATION);
    }
}
