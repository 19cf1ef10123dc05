package dev.dialtap.internal.pipeline;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyFilter;
import dev.dialtap.internal.job.StoredJob;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.metrics.MetricId;
import dev.dialtap.internal.metrics.Metrics;
import dev.dialtap.internal.pricing.Pricing;
import dev.dialtap.internal.protocol.Route;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.span.CallSpan;
import dev.dialtap.internal.span.SpanFactory;
import dev.dialtap.internal.tree.CallNode;
import java.util.List;
import java.util.function.Consumer;

/** The way from a finished call to its line. Each step takes the record and gives it on; none of them blocks. */
public final class CallPipeline {
    private final List<BodyFilter> bodyFilters;
    private final Pricing pricing;
    private final SpanFactory spans;
    private final UsageTracker usage;
    private final Consumer<CallRecord> export;
    private final Metrics metrics;
    private final FaultReporter faults;

    /** The last step, {@code export}, queues a record for the log file and the sinks. */
    public CallPipeline(
            List<BodyFilter> bodyFilters,
            Pricing pricing,
            SpanFactory spans,
            UsageTracker usage,
            Consumer<CallRecord> export,
            Metrics metrics,
            FaultReporter faults) {
        this.bodyFilters = bodyFilters;
        this.pricing = pricing;
        this.spans = spans;
        this.usage = usage;
        this.export = export;
        this.metrics = metrics;
        this.faults = faults;
        usage.onJobEnded(this::completeJob);
    }

    /** Takes a call once, when it has finished. Its record is exported now, after its children, or after its job. */
    public void complete(CallRecord finished, CallSpan span, CallNode node) {
        CallRecord filtered = filterBodies(finished);
        CallRecord priced = pricing.price(filtered);
        faults.guard("enriching a span", () -> span.publish(priced));
        count(priced);

        String jobId = priced.backgroundJobId();
        if (jobId == null) {
            node.rollUp(priced, export);
        } else {
            usage.jobs().defer(jobId, new StoredJob(priced, node.suspend()), export);
        }

        if (priced.is(Route.Kind.FETCH)) {
            faults.guard("finishing a background job", () -> usage.jobs().fetched(priced));
        }
    }

    /** Takes a deferred record back, with its job's answer, through the same steps. Its span is long over. */
    private void completeJob(StoredJob ended, Runnable afterExport) {
        CallRecord filtered = filterBodies(ended.record());
        CallRecord priced = pricing.price(filtered);
        faults.guard("measuring a background job", () -> spans.jobEnded(priced));
        count(priced);

        usage.rollups().rollUp(priced, ended.rollup(), export, afterExport);
    }

    private CallRecord filterBodies(CallRecord record) {
        Bodies bodies = record.bodies();
        try {
            for (BodyFilter filter : bodyFilters) {
                bodies = filter.filter(bodies, record.identity());
            }
        } catch (RuntimeException | VirtualMachineError e) {
            // What was not filtered may not be written, but the bill must be.
            faults.report("filtering bodies", e);
            bodies = Bodies.Omitted.SECURED;
        }
        return bodies == record.bodies() ? record : record.withBodies(bodies);
    }

    private void count(CallRecord record) {
        if (record.lacksUsage()) {
            metrics.get(MetricId.WITHOUT_USAGE).add(1);
        }
        if (!record.charges().faults().isEmpty()) {
            metrics.get(MetricId.INVALID_USAGE).add(1);
        }
    }
}
