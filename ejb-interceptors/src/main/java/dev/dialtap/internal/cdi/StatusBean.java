package dev.dialtap.internal.cdi;

import dev.dialtap.internal.metrics.Metric;
import dev.dialtap.internal.runtime.ApplicationRuntime;
import dev.dialtap.internal.runtime.RuntimeRegistry;
import dev.dialtap.api.AnalyticsStatus;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Map;

/** The injectable {@link AnalyticsStatus}. */
@ApplicationScoped
class StatusBean implements AnalyticsStatus {
    private static final String OFF = "off";

    @Inject
    private RuntimeRegistry taps;

    @Override
    public Map<String, Long> metrics() {
        Map<String, Long> values = new LinkedHashMap<>();
        for (Metric tally : taps.meters().all()) {
            values.put(
                    tally.sink() == null ? tally.name() : tally.name() + "{sink=\"" + tally.sink() + "\"}",
                    tally.value());
        }
        return values;
    }

    @Override
    public long bodyBudgetBytes() {
        return taps.ofThisModule()
                .map(tap -> tap.settings().log().bodyBudgetBytes())
                .orElse(0L);
    }

    @Override
    public String writerState() {
        return taps.workshopIfStarted().map(ApplicationRuntime::writerState).orElse(OFF);
    }

    @Override
    public String storeState() {
        return taps.workshopIfStarted().map(ApplicationRuntime::storeState).orElse(OFF);
    }

    @Override
    public Map<String, String> settings() {
        return taps.ofThisModule().map(tap -> tap.settings().effective()).orElse(Map.of());
    }
}
