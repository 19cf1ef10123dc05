package dev.dialtap.spring;

import dev.dialtap.DialTap;
import dev.dialtap.api.AnalyticsBodyFilter;
import dev.dialtap.api.AnalyticsSink;
import dev.dialtap.api.BackgroundJobSource;
import dev.dialtap.api.LogShipper;
import dev.dialtap.api.OutboundCalls.Origin;
import dev.dialtap.okhttp.OkHttpTap;
import jakarta.servlet.Filter;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.ai.anthropic.http.okhttp.AnthropicHttpClientBuilderCustomizer;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.openai.http.okhttp.OpenAiHttpClientBuilderCustomizer;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;

/** Starts DialTap with the application context, and taps the HTTP clients that Spring AI uses. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.web.client.RestClientAutoConfiguration",
            "org.springframework.boot.autoconfigure.web.reactive.function.client.WebClientAutoConfiguration",
            "org.springframework.boot.restclient.autoconfigure.RestClientAutoConfiguration",
            "org.springframework.boot.webclient.autoconfigure.WebClientAutoConfiguration"
        })
public class DialTapAutoConfiguration {
    /**
     * Starts DialTap. Spring destroys this bean after the web server has stopped, so the last requests are logged too.
     */
    @Bean
    @ConditionalOnMissingBean
    DialTap dialTap(ConfigurableEnvironment environment, ListableBeanFactory beans) {
        EnvironmentSettings settings = new EnvironmentSettings(environment);
        DialTap.Builder builder = DialTap.builder()
                .name(environment.getProperty("spring.application.name", "application"))
                .settings("Spring's Environment", settings.keys(), settings::value)
                .closeAtExit(false);
        beans.getBeansOfType(AnalyticsSink.class).forEach(builder::sink);
        beans.getBeanProvider(AnalyticsBodyFilter.class).orderedStream().forEach(builder::bodyFilter);
        beans.getBeanProvider(BackgroundJobSource.class).orderedStream().forEach(builder::jobSource);
        beans.getBeanProvider(LogShipper.class).orderedStream().forEach(builder::shipper);
        openTelemetry(beans).ifPresent(builder::openTelemetry);
        return builder.start();
    }

    /** A bean that calls a model as it is created or destroyed must find DialTap running, so DialTap is created first. */
    @Bean
    static BeanFactoryInitializer<ListableBeanFactory> dialTapStartsFirst() {
        return beans -> beans.getBeansOfType(DialTap.class);
    }

    private static Optional<Object> openTelemetry(ListableBeanFactory beans) {
        try {
            Class<?> api = ClassUtils.forName("io.opentelemetry.api.OpenTelemetry", null);
            return Optional.ofNullable(beans.getBeanProvider(api).getIfUnique());
        } catch (ClassNotFoundException absent) {
            return Optional.empty();
        }
    }

    /** Customizes each bean of a type. Spring Boot's own customizer interfaces differ between versions 3 and 4. */
    private static <T> BeanPostProcessor onEachBean(Class<T> type, Consumer<T> customize) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (type.isInstance(bean)) {
                    customize.accept(type.cast(bean));
                }
                return bean;
            }
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RestClient.class)
    static class RestClients {
        /**
         * A fallback builder. Spring Boot provides none in a reactive application, and Spring AI would then create an
         * untapped client.
         */
        @Bean
        @Scope(BeanDefinition.SCOPE_PROTOTYPE)
        @ConditionalOnMissingBean
        RestClient.Builder dialTapRestClientBuilder() {
            return RestClient.builder();
        }

        @Bean
        static BeanPostProcessor dialTapRestClients() {
            return new RestClientBuilders();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(WebClient.class)
    static class WebClients {
        /** A fallback builder. Without Spring Boot's WebClient module, Spring AI would create an untapped client. */
        @Bean
        @Scope(BeanDefinition.SCOPE_PROTOTYPE)
        @ConditionalOnMissingBean
        WebClient.Builder dialTapWebClientBuilder() {
            return WebClient.builder();
        }

        @Bean
        static BeanPostProcessor dialTapWebClients() {
            return onEachBean(WebClient.Builder.class, builder -> builder.filter(new WebClientTap()));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Flux.class)
    static class Reactor {
        @Bean
        @Lazy(false)
        AutoCloseable dialTapReactorHook() {
            return ReactorOrigin.carryThroughSubscribeOn();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ChatClient.class)
    static class ChatClients {
        @Bean
        static BeanPostProcessor dialTapChatClients() {
            return onEachBean(ChatClient.Builder.class, builder -> builder.defaultAdvisors(CallerAdvisor.values()));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(OpenAiHttpClientBuilderCustomizer.class)
    static class OpenAiOverOkHttp {
        @Bean
        OpenAiHttpClientBuilderCustomizer dialTapOpenAi() {
            return builder -> builder.interceptor(StreamCallers::enterCaller).interceptor(new OkHttpTap());
        }

        @Bean
        static BeanPostProcessor dialTapOpenAiStreams(ConfigurableListableBeanFactory beans) {
            return new StreamCallers(beans, "openAiChatModel", "openAiClientAsync");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(AnthropicHttpClientBuilderCustomizer.class)
    static class AnthropicOverOkHttp {
        @Bean
        AnthropicHttpClientBuilderCustomizer dialTapAnthropic() {
            return builder -> builder.interceptor(StreamCallers::enterCaller).interceptor(new OkHttpTap());
        }

        @Bean
        static BeanPostProcessor dialTapAnthropicStreams(ConfigurableListableBeanFactory beans) {
            return new StreamCallers(beans, "anthropicChatModel", "anthropicClientAsync");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class ServletRequests {
        @Bean
        Filter dialTapCallerFilter() {
            return new ServletCallerFilter();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class ReactiveRequests {
        @Bean
        WebFilter dialTapCallerFilter() {
            return (exchange, chain) -> exchange.getPrincipal()
                    .map(Optional::of)
                    .defaultIfEmpty(Optional.empty())
                    .map(user -> RequestCaller.originOf(
                            user.orElse(null),
                            role -> false,
                            Headers.toMap(exchange.getRequest().getHeaders())))
                    .flatMap(origin -> ReactorOrigin.enteredOnSubscribe(chain.filter(exchange))
                            .contextWrite(context -> context.put(Origin.class, origin))
                            .then());
        }
    }
}
