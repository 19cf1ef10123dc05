package dev.dialtap.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "report", description = "Adds up calls, tokens and cost.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReportCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    @Mixin
    private ReportOptions options;

    @Override
    public Integer call() throws IOException {
        return Reporter.run(options, null, main.streams());
    }
}
