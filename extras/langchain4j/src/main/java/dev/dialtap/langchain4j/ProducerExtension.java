package dev.dialtap.langchain4j;

import dev.langchain4j.http.client.HttpClientBuilder;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessProducer;
import jakarta.enterprise.inject.spi.Producer;
import org.jspecify.annotations.Nullable;

/** Wraps the {@code HttpClientBuilder}s that CDI producers make, since langchain4j-cdi bypasses the factories. */
public class ProducerExtension implements Extension {
    <T> void wrap(@Observes ProcessProducer<T, HttpClientBuilder> event) {
        // Only this exact type: the wrapper cannot replace a bean of a subtype.
        if (event.getAnnotatedMember().getBaseType().equals(HttpClientBuilder.class)) {
            Producer<HttpClientBuilder> original = event.getProducer();
            event.configureProducer()
                    .produceWith(context -> wrapped(original.produce(context)))
                    .disposeWith(builder -> original.dispose(
                            builder instanceof TappedHttpClientBuilder tapped ? tapped.original() : builder));
        }
    }

    private static @Nullable HttpClientBuilder wrapped(@Nullable HttpClientBuilder builder) {
        return builder == null ? null : TappedHttpClientBuilder.around(builder);
    }
}
