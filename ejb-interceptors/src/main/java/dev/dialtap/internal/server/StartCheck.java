package dev.dialtap.internal.server;

import static java.util.Objects.requireNonNull;

import dev.dialtap.internal.log.file.LogFile;
import dev.dialtap.internal.settings.MicroProfileSettings;
import dev.dialtap.internal.settings.Settings;
import dev.dialtap.internal.settings.SettingsException;
import dev.dialtap.internal.util.ModuleLoaders;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Checks, without logging the settings, whether DialTap could start with this thread's settings. */
public final class StartCheck {
    /** Liberty runs a server in its output folder. */
    static final Path OUTPUT_FOLDER = Path.of("").toAbsolutePath();

    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);

    private final InstantSource clock;
    private final Map<@Nullable ClassLoader, Instant> failedAt = new HashMap<>();

    StartCheck(InstantSource clock) {
        this.clock = clock;
    }

    /**
     * Checks an explicitly named log file at deployment, because a server may be configured to start a web module whose
     * listener has thrown. Other settings are checked when the web module starts, since an EAR cannot see them yet.
     */
    public static Optional<String> problemAtDeployment() {
        try {
            boolean named = OutboundOnlyModules.isOn()
                    && ConfigProvider.getConfig()
                                    .getConfigValue("analytics.logFile")
                                    .getValue()
                            != null;
            return named ? problemWithLog() : Optional.empty();
        } catch (SettingsException reportedByTheWebModule) {
            return Optional.empty();
        }
    }

    /**
     * Whether DialTap can start at this module's first outbound call. It is too late to fail the deployment then, so a
     * problem is logged, and checked again at most once a minute.
     */
    synchronized boolean passes() {
        Instant now = clock.instant();
        if (now.isBefore(
                failedAt.getOrDefault(ModuleLoaders.current(), Instant.MIN).plus(RETRY_AFTER))) {
            return false;
        }
        Optional<String> problem;
        try {
            problem = problemWithLog();
        } catch (SettingsException e) {
            problem = Optional.of(String.valueOf(e.getMessage()));
        }
        problem.ifPresent(cause -> {
            failedAt.put(ModuleLoaders.current(), now);
            Logger.getLogger("dev.dialtap").severe("DialTap cannot start, so calls to models are not logged. " + cause);
        });
        return problem.isEmpty();
    }

    private static Optional<String> problemWithLog() {
        Path file = Settings.check(
                        new MicroProfileSettings(ConfigProvider.getConfig()),
                        OUTPUT_FOLDER,
                        Runtime.getRuntime().maxMemory())
                .log()
                .file();
        try {
            if (file != null) {
                LogFile.create(file);
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(LogFile.describeUnusable(requireNonNull(file), e));
        }
    }
}
