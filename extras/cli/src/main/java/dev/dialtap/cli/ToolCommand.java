package dev.dialtap.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** One of the tool's commands. It throws {@link IllegalArgumentException} for unusable arguments or file content. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
abstract class ToolCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    /** Returns the exit code. */
    abstract int run(Streams streams) throws IOException;

    @Override
    public final Integer call() throws IOException {
        return run(main.streams());
    }
}
