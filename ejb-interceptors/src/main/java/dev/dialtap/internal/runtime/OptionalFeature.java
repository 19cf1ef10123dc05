package dev.dialtap.internal.runtime;

import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.settings.TracingSettings;
import dev.dialtap.internal.span.SpanFactory;
import java.util.Optional;

/** A bean that connects DialTap to an optional server feature. Without the feature it does nothing, or beans.xml hides it. */
interface OptionalFeature {
    /** Called as each web module starts; gives that module's tracer if this feature has one. */
    Optional<SpanFactory> start(Metrics metrics, TracingSettings settings);
}
