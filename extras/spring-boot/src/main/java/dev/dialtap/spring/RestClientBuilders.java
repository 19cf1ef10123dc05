package dev.dialtap.spring;

import dev.dialtap.api.OutboundCalls;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.InterceptingClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/**
 * Taps the clients of each {@code RestClient.Builder} bean. With an interceptor on the builder, Spring would hold every
 * upload of the application in memory, so only requests to models get one. This is done by wrapping the client's
 * request factory, which the application may choose until it calls {@code build()}.
 */
final class RestClientBuilders implements BeanPostProcessor {
    private static final String FACTORY_FIELD = "clientRequestFactory";

    private record TappedFactory(ClientHttpRequestFactory factory) implements ClientHttpRequestFactory {
        @Override
        public ClientHttpRequest createRequest(URI uri, HttpMethod method) throws IOException {
            return OutboundCalls.get().mayLog(method.name(), uri)
                    ? new InterceptingClientHttpRequestFactory(factory, List.of(new RestClientTap()))
                            .createRequest(uri, method)
                    : factory.createRequest(uri, method);
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof RestClient.Builder builder ? tapped(builder) : bean;
    }

    private static RestClient.Builder tapped(RestClient.Builder builder) {
        ProxyFactory proxy = new ProxyFactory(builder);
        proxy.addAdvice((MethodInterceptor) call -> switch (call.getMethod().getName()) {
            case "build" -> tapped(builder.build());
            case "clone" -> tapped(builder.clone());
            default -> call.proceed();
        });
        return (RestClient.Builder) proxy.getProxy(RestClient.class.getClassLoader());
    }

    /**
     * Wraps the client's request factory. A third-party client or a later Spring may lack that private field, and then
     * gets the interceptor on every request, so that its calls are still billed.
     */
    private static RestClient tapped(RestClient client) {
        DirectFieldAccessor fields = new DirectFieldAccessor(client);
        if (!fields.isReadableProperty(FACTORY_FIELD)
                || !(fields.getPropertyValue(FACTORY_FIELD) instanceof ClientHttpRequestFactory factory)) {
            return client.mutate().requestInterceptor(new RestClientTap()).build();
        }
        return factory instanceof TappedFactory
                ? client
                : client.mutate().requestFactory(new TappedFactory(factory)).build();
    }
}
