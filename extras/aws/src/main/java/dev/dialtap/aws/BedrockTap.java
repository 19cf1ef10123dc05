package dev.dialtap.aws;

import dev.dialtap.api.OutboundCall;
import dev.dialtap.api.OutboundCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Logs each attempt at a Bedrock request. The SDK adds this interceptor to every client, and it ignores other services.
 */
public final class BedrockTap implements ExecutionInterceptor {
    // The name is random, because the SDK refuses two attributes of one name, and applications that share the SDK may
    // each have a copy of this class.
    private static final ExecutionAttribute<Execution> EXECUTION =
            new ExecutionAttribute<>("DialTap-" + UUID.randomUUID());

    /** One call of the SDK's API, with its latest attempt. */
    private static final class Execution {
        // Noted on the caller's thread, since the SDK retries on threads of its own.
        final OutboundCalls.Origin origin = OutboundCalls.get().origin();
        volatile @Nullable OutboundCall attempt;
    }

    @Override
    public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
        String service = attributes.getAttribute(SdkExecutionAttribute.SERVICE_NAME);
        if (service != null && service.startsWith("Bedrock")) {
            attributes.putAttribute(EXECUTION, new Execution());
        }
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        Execution execution = attributes.getAttribute(EXECUTION);
        if (execution == null) {
            return;
        }
        // Fail the previous attempt, since the SDK does not report failures that it retries. This does nothing if it
        // has ended.
        attempt(attributes).ifPresent(previous -> previous.failed(new IOException()));
        SdkHttpRequest request = context.httpRequest();
        try (OutboundCalls.Scope entered = execution.origin.enter()) {
            execution.attempt = OutboundCalls.get()
                    .begin(request.method().name(), request.getUri(), request.headers())
                    .orElse(null);
        }
        attempt(attributes).ifPresent(call -> {
            call.onTheWire();
            context.requestBody().ifPresent(body -> copy(body, call));
        });
    }

    @Override
    public void afterTransmission(Context.AfterTransmission context, ExecutionAttributes attributes) {
        attempt(attributes)
                .ifPresent(call -> call.responseStarted(
                        context.httpResponse().statusCode(),
                        context.httpResponse().headers()));
    }

    @Override
    public Optional<InputStream> modifyHttpResponseContent(
            Context.ModifyHttpResponse context, ExecutionAttributes attributes) {
        return context.responseBody()
                .map(body ->
                        attempt(attributes).map(call -> call.responseBody(body)).orElse(body));
    }

    @Override
    public Optional<Publisher<ByteBuffer>> modifyAsyncHttpResponseContent(
            Context.ModifyHttpResponse context, ExecutionAttributes attributes) {
        return context.responsePublisher()
                .map(body -> attempt(attributes)
                        .map(call -> TappedSubscriber.tap(body, call))
                        .orElse(body));
    }

    @Override
    public void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
        if (context.responseBody().isEmpty() && context.responsePublisher().isEmpty()) {
            attempt(attributes).ifPresent(OutboundCall::completed);
        }
    }

    @Override
    public void onExecutionFailure(Context.FailedExecution context, ExecutionAttributes attributes) {
        attempt(attributes).ifPresent(call -> TappedSubscriber.end(call, context.exception()));
    }

    private static Optional<OutboundCall> attempt(ExecutionAttributes attributes) {
        return Optional.ofNullable(attributes.getAttribute(EXECUTION)).map(execution -> execution.attempt);
    }

    private static void copy(RequestBody body, OutboundCall call) {
        try (InputStream bytes = body.contentStreamProvider().newStream()) {
            bytes.transferTo(call.requestBody(OutputStream.nullOutputStream()));
        } catch (IOException | RuntimeException unreadable) {
            // Log the call without its body. The SDK will hit the same failure, and report it.
        }
    }
}
