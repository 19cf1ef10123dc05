package dev.dialtap.internal.liberty;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * The private classes and members of Liberty and RESTEasy that DialTap relies on. {@code PrivateNamesIT} looks each up in
 * Liberty's jars, together with the fields that the core's {@code ConsoleLocks} reads.
 */
public enum PrivateName {
    /** Runs a servlet, and then flushes its response if that is wrapped. */
    SERVLET_RUNNER("com.ibm.ws.webcontainer.servlet.ServletWrapper", "flushBuffer"),
    /** The request attribute with the context of the server span. Liberty ends whichever span it finds there. */
    SERVER_SPAN(
            "io.openliberty.microprofile.telemetry.internal.common.rest.AbstractTelemetryServletFilter",
            "otel.span.http.context"),
    /** The property of a REST client request with the context of its span. */
    CLIENT_SPAN(
            "io.openliberty.microprofile.telemetry20.internal.rest.TelemetryClientFilter", "otel.span.client.context"),
    /** A task that brings its own thread context, and so gets none from a managed executor. */
    CONTEXTUAL_TASK("com.ibm.ws.concurrent.ContextualAction", "getContextDescriptor"),
    /** SRVE0918E: a write without a call of {@code isReady}, once the response has a {@code WriteListener}. */
    BLOCKING_WRITE_REFUSED("com.ibm.ws.webcontainer31.osgi.response.BlockingWriteNotAllowedException", "<init>"),
    /** A write past the response's {@code Content-Length}. */
    EXCESS_WRITE_REFUSED("com.ibm.wsspi.http.channel.exception.WriteBeyondContentLengthException", "<init>"),
    UPGRADE_HANDLER("com.ibm.ws.webcontainer31.srt.SRTServletRequest31", "getHttpUpgradeHandler"),
    SOCKET_CONFIG("com.ibm.ws.wsoc.WsocUpgradeHandler", "endpointConfig"),
    CLIENT_BUILDER("org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl", "build"),
    CLIENT_BUILDER_LISTENER("io.openliberty.restfulWS.client.ClientBuilderListener", "building"),
    BLOCKING_SEND("org.jboss.resteasy.client.jaxrs.internal.ClientInvocation", "invoke"),
    CLIENT_PROVIDER_CACHE("org.jboss.resteasy.plugins.providers.RegisterBuiltin", "configuredClientFactories"),
    CLIENT_LISTENER_CACHE("org.jboss.resteasy.microprofile.client.RestClientListeners", "map");

    private final String className;
    private final String member;

    PrivateName(String className, String member) {
        this.className = className;
        this.member = member;
    }

    public String className() {
        return className;
    }

    /** A field or method that the class declares or calls, or a string that it uses as a key. */
    public String member() {
        return member;
    }

    public boolean is(Class<?> type) {
        return type.getName().equals(className);
    }

    Class<?> loadFrom(@Nullable ClassLoader loader) throws ClassNotFoundException {
        return Class.forName(className, false, loader);
    }

    /** Reads the private field that this constant names. {@code instance} is null for a static field. */
    Object read(Class<?> owner, @Nullable Object instance) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(member);
        field.setAccessible(true);
        return field.get(instance);
    }
}
