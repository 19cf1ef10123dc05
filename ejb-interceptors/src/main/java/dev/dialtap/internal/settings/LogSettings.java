package dev.dialtap.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where entries go and what they may hold while they wait.
 *
 * @param file the log file; null for standard output
 * @param bodyBudgetBytes the share of the heap for waiting bodies; 0 for no limit
 * @param omittedBodiesEmpty whether left-out bodies are written as empty strings
 */
public record LogSettings(
        @Nullable Path file,
        long bodyBudgetBytes,
        int maxPendingEntries,
        Duration shutdownTimeout,
        boolean omittedBodiesEmpty) {}
