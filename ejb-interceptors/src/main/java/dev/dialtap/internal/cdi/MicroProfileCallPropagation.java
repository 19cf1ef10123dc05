package dev.dialtap.internal.cdi;

import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.call.ThreadCall;
import java.util.Map;
import org.eclipse.microprofile.context.spi.ThreadContextProvider;
import org.eclipse.microprofile.context.spi.ThreadContextSnapshot;
import org.jspecify.annotations.Nullable;

/** Carries the current call into the tasks of a {@code ManagedExecutor}, so that what they call is nested in it. */
public final class MicroProfileCallPropagation implements ThreadContextProvider {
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
