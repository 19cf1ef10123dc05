package dev.dialtap.cdi;

import dev.dialtap.api.CurrentCall;
import dev.dialtap.api.TappedCall;
import dev.dialtap.call.Call;
import dev.dialtap.call.ThreadCall;
import dev.dialtap.call.UntappedCall;
import jakarta.enterprise.context.ApplicationScoped;

/** The injectable {@link CurrentCall}. */
@ApplicationScoped
class CurrentCallBean implements CurrentCall {
    @Override
    public TappedCall get() {
        Call call = ThreadCall.get();
        return call == null ? UntappedCall.INSTANCE : call.handle();
    }
}
