package dev.dialtap.internal.cdi;

import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.ThreadCall;
import jakarta.enterprise.concurrent.spi.ThreadContextProvider;
import jakarta.enterprise.concurrent.spi.ThreadContextSnapshot;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries the current call into the tasks and stages of a {@code ManagedExecutorDefinition}. */
public final class JakartaCallPropagation implements ThreadContextProvider {
    @Override
    public ThreadContextSnapshot currentContext(Map<String, String> properties) {
        return snapshot(ThreadCall.get());
    }

    @Override
    public ThreadContextSnapshot clearedContext(Map<String, String> properties) {
        return snapshot(null);
    }

    @Override
    public String getThreadContextType() {
        return "DialTap";
    }

    private static ThreadContextSnapshot snapshot(@Nullable Call call) {
        return () -> {
            Call previous = ThreadCall.swap(call);
            return () -> ThreadCall.swap(previous);
        };
    }
}
