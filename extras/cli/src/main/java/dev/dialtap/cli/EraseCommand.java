package dev.dialtap.cli;

import static java.util.Objects.requireNonNull;

import dev.dialtap.cli.erase.Erasure;
import dev.dialtap.cli.erase.FileEraser;
import dev.dialtap.cli.erase.SessionTrees;
import dev.dialtap.cli.erase.Subject;
import dev.dialtap.cli.format.Names;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.read.Progress;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "erase",
        description = "Removes the bodies, claims and headers of one user, session or project, and keeps the usage.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class EraseCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    @ArgGroup(multiplicity = "1")
    private Whose whose;

    @Option(names = "--dry-run", description = "Counts the entries, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--offline", description = "Says that nothing writes to the files that have no folder of locks.")
    private boolean offline;

    @Option(names = "--empty-bodies", description = "Leaves each body as \"\", as analytics.omittedBodies=empty does.")
    private boolean emptyBodies;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Log files and folders.")
    private List<Path> files;

    static final class Whose {
        @Option(names = "--user", paramLabel = "ID", description = "A user.id or end_user.id, as the log has it.")
        private @Nullable String user;

        @Option(names = "--session", paramLabel = "ID", description = "A session.id, with the calls below its own.")
        private @Nullable String session;

        @Option(names = "--project", paramLabel = "ID", description = "A project.id.")
        private @Nullable String project;

        Subject subject() {
            if (user != null) {
                return new Subject(Subject.Kind.USER, user);
            }
            return session != null
                    ? new Subject(Subject.Kind.SESSION, session)
                    : new Subject(Subject.Kind.PROJECT, requireNonNull(project));
        }
    }

    @Override
    public Integer call() throws IOException {
        if (files.contains(LogFiles.STANDARD_INPUT)) {
            throw new IllegalArgumentException("erase rewrites files, and cannot take standard input.");
        }
        Streams streams = main.streams();

        LogFiles log = new LogFiles(files);
        Erasure.Result result;
        try (Progress progress = streams.progress()) {
            Consumer<String> notes = message -> {
                progress.close();
                streams.note(message);
            };
            Subject subject = new SessionTrees(files, progress).withDescendants(whose.subject());
            FileEraser eraser = new FileEraser(subject, emptyBodies, offline, notes);
            result = new Erasure(subject, eraser, dryRun, progress, notes).run(log);
        }
        print(result, streams.out());
        log.forgotten().forEach(streams::note);
        if (result.entries() == 0 && result.erasedBefore() == 0 && result.failedFiles() == 0) {
            streams.note("No entry has that id. It must be as the log has it, where a user's is usually a hash.");
        }
        if (result.failedFiles() > 0 || result.damagedLines() > 0) {
            streams.note("The erasure " + (dryRun ? "would be" : "is") + " incomplete. Files that fail: "
                    + result.failedFiles() + ". Damaged lines, which stay as they are: " + result.damagedLines() + ".");
        }
        return result.failedFiles() > 0 ? Main.FAILED : result.damagedLines() > 0 ? Main.DAMAGED : Main.DONE;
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
