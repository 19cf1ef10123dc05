package dev.dialtap.cli;

import dev.dialtap.cli.erase.Erasure;
import dev.dialtap.cli.erase.FileEraser;
import dev.dialtap.cli.erase.Logs;
import dev.dialtap.cli.erase.Subject;
import dev.dialtap.cli.format.Names;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "erase",
        description =
                "Removes the bodies, claims and headers of someone's entries, and keeps the usage. To see or save them first, use export.")
final class EraseCommand extends SubjectCommand {

    @Option(names = "--dry-run", description = "Counts the entries, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--offline", description = "Says that nothing writes to the files that have no folder of locks.")
    private boolean offline;

    @Option(names = "--empty-bodies", description = "Leaves each body as \"\", as analytics.omittedBodies=empty does.")
    private boolean emptyBodies;

    @Override
    int run(Subject subject, Logs logs, Streams streams) throws IOException {
        FileEraser eraser = new FileEraser(subject, emptyBodies, offline, streams::note);
        Erasure.Result result = new Erasure(subject, eraser, dryRun, logs).run();
        print(result, streams.out());
        if (subject.keptInIds() > 0) {
            streams.note("Entries that keep the text in an id, a tag or the path, which erase does not change: "
                    + subject.keptInIds() + ".");
        }
        if (result.failedFiles() > 0 || result.damagedLines() > 0 || subject.otherLines() > 0) {
            streams.note("The erasure " + (dryRun ? "would be" : "is")
                    + " incomplete: the files and lines named above stay as they are.");
            return result.failedFiles() > 0 ? Main.FAILED : Main.DAMAGED;
        }
        if (result.entries() == 0 && result.erasedBefore() == 0) {
            streams.note(noMatch());
        }
        return subject.keptInIds() > 0 ? Main.DAMAGED : Main.DONE;
    }

    private void print(Erasure.Result result, Writer out) throws IOException {
        for (Map.Entry<Path, Long> file : result.byFile().entrySet()) {
            out.write(Names.printable(file.getKey() + ": " + file.getValue()) + "\n");
        }
        out.write((dryRun ? "Entries to erase: " : "Entries erased: ") + result.entries() + ". Erased before: "
                + result.erasedBefore() + "." + (dryRun ? " Nothing was changed.\n" : "\n"));
        out.flush();
    }
}
