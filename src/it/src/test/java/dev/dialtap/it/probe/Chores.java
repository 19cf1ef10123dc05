package dev.dialtap.it.probe;

import dev.dialtap.api.Analytics;
import dev.dialtap.api.CurrentCall;
import dev.dialtap.api.Usage;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.ejb.Timeout;
import jakarta.ejb.TimerConfig;
import jakarta.ejb.TimerService;
import jakarta.inject.Inject;

/** An enterprise bean with a business method and a timer. */
@Stateless
public class Chores {
    @Inject
    CurrentCall current;

    @Resource
    TimerService timers;

    @Analytics(deployment = "chore")
    public void sweep(long tokens) {
        current.get().usage(Usage.of(tokens, 0));
    }

    public void setTimer() {
        timers.createSingleActionTimer(1, new TimerConfig(null, false));
    }

    @Timeout
    @Analytics(deployment = "timer")
    public void ring() {
        current.get().usage(Usage.of(77, 0));
    }
}
