package dev.dialtap.cli;

import dev.dialtap.cli.erase.Export;
import dev.dialtap.cli.erase.Logs;
import dev.dialtap.cli.erase.Subject;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "export",
        description = "Prints the entries that erase would select, whole and one to a line. It changes nothing.")
final class ExportCommand extends SubjectCommand {

    @Override
    int run(Subject subject, Logs logs, Streams streams) throws IOException {
        Export.Result result = Export.run(subject, logs, streams.out());
        if (result.missedLines() > 0 || subject.otherLines() > 0) {
            streams.note("Entries exported: " + result.entries()
                    + ". The export may be incomplete: the lines named above cannot be read as entries.");
            return Main.DAMAGED;
        }
        streams.note(result.entries() == 0 ? noMatch() : "Entries exported: " + result.entries() + ".");
        return Main.DONE;
    }
}
