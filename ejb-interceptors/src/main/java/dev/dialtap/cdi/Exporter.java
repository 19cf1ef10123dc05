package dev.dialtap.cdi;

import dev.dialtap.call.Tracer;
import dev.dialtap.settings.TracingSettings;
import dev.dialtap.status.Meters;
import java.util.Optional;

/** A bean that ties DialTap to an optional server feature. Without the feature it does nothing, or beans.xml hides it. */
interface Exporter {
    /** Called as each web module starts; gives that module's tracer if this feature has one. */
    Optional<Tracer> start(Meters meters, TracingSettings settings);
}
