package dev.dialtap.internal.pipeline;

import dev.dialtap.internal.job.BackgroundJobs;
import dev.dialtap.internal.metrics.FaultReporter;
import dev.dialtap.internal.pricing.Pricing;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.store.RetryQueue;
import dev.dialtap.internal.store.StoreLimits;
import dev.dialtap.internal.tree.CallTrees;
import dev.dialtap.internal.tree.RollupCoordinator;
import java.util.function.Consumer;

/** All that the accounts of one web module work with. */
public record Books(
        Pricing pricing,
        CallTrees trees,
        RollupCoordinator settlements,
        BackgroundJobs jobs,
        RetryQueue retries,
        Consumer<CallRecord> log,
        StoreLimits limits,
        FaultReporter faults) {}
