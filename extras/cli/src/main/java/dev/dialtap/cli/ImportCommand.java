package dev.dialtap.cli;

import dev.dialtap.cli.batch.BatchFacts;
import dev.dialtap.cli.batch.Importer;
import dev.dialtap.cli.batch.LoggedBatch;
import dev.dialtap.cli.batch.ResultFiles;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.internal.billing.Pricing;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Writes log entries for a batch's result files to standard output, unless the log has them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportCommand extends ToolCommand {

    @Option(
            names = "--format",
            required = true,
            paramLabel = "FORMAT",
            description = "openai (Azure's too), anthropic, gemini, gemini_inline or bedrock.")
    private ResultFiles.Format format;

    @Option(
            names = "--batch",
            required = true,
            paramLabel = "ID",
            description = "The vendor's id of the batch, such as batch_..., msgbatch_... or batches/...")
    private String batch;

    @Option(
            names = "--log",
            required = true,
            paramLabel = "PATH",
            description = "The log's folder or files, with earlier imports. May be repeated.")
    private List<Path> log;

    @Option(names = "--project", paramLabel = "NAME", description = "The project to bill, in place of the creator's.")
    private @Nullable String project;

    @Option(
            names = "--day",
            paramLabel = "YYYY-MM-DD",
            description = "The day to bill, in UTC, if the log does not have the batch.")
    private @Nullable LocalDate day;

    @Option(names = "--model", paramLabel = "NAME", description = "The deployment, and for Bedrock the model's id.")
    private @Nullable String model;

    @Option(
            names = "--upstream",
            paramLabel = "URL",
            description = "The seller's URL, such as that of an Azure resource or a Bedrock region.")
    private @Nullable URI upstream;

    @Mixin
    private PriceOptions prices;

    @Option(names = "--force", description = "Imports although a server may yet bill the batch from its total.")
    private boolean force;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "All of the batch's result files.")
    private List<Path> files;

    @Override
    int run(Streams streams) throws IOException {
        if (batch.isBlank()) {
            throw new IllegalArgumentException("--batch is empty. Give the vendor's id of the batch.");
        }

        Pricing pricing = new Pricing(prices.read(streams).settings());
        LoggedBatch logged = new LoggedBatch(batch);
        LogReading reading = LogReading.read(LogFiles.withRolled(log), streams, false, logged::addAll);
        if (format == ResultFiles.Format.OPENAI && logged.isAwaitedAfterPoll() && !force) {
            throw new IllegalArgumentException("A server has polled " + batch
                    + " and may yet bill it from its total, so nothing was imported. Try again once"
                    + " backgroundJob.jobTtlMs has passed or, if that server will not run again, give --force.");
        }
        streams.note(new Importer(logged, pricing, streams.out())
                .run(new ResultFiles(format, files), new BatchFacts(project, day, model, upstream)));
        return reading.exitCode();
    }
}
