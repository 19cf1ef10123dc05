package dev.dialtap.cli;

import dev.dialtap.cli.reprice.NewPrices;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give {@code reprice} and {@code import} their prices. */
final class PriceOptions {
    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "A properties file, or DIAL's JSON settings, with pricing keys.")
    private @Nullable Path settings;

    @Option(
            names = "--catalog",
            paramLabel = "FILE",
            description = "A genai-prices catalogue, builtin, or builtin,FILE for both.")
    private @Nullable String catalog;

    boolean isEmpty() {
        return settings == null && catalog == null;
    }

    NewPrices read(Streams streams) throws IOException {
        return NewPrices.read(settings, catalog, streams::note);
    }
}
