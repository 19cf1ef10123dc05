package dev.dialtap.cli;

import static java.util.Objects.requireNonNull;

import dev.dialtap.cli.erase.Logs;
import dev.dialtap.cli.erase.Subject;
import dev.dialtap.cli.erase.TextSearch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on one person's, session's or project's entries. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class SubjectCommand extends ToolCommand {
    @ArgGroup(multiplicity = "1")
    private Whose whose;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Log files and folders. A log's rolled files are included.")
    private List<Path> files;

    /** Exactly one of these options is given. */
    static final class Whose {
        @Option(names = "--user", paramLabel = "ID", description = "A user.id or end_user.id, as the log has it.")
        private @Nullable String user;

        @Option(names = "--session", paramLabel = "ID", description = "A session.id, with the calls below its own.")
        private @Nullable String session;

        @Option(names = "--project", paramLabel = "ID", description = "A project.id.")
        private @Nullable String project;

        @Option(
                names = "--containing",
                paramLabel = "TEXT",
                description = "A text such as a mail address, in any letter case and with any escapes.")
        private @Nullable String containing;

        Subject find(Logs logs) throws IOException {
            if (containing != null) {
                return TextSearch.run(containing, logs);
            }
            if (session != null) {
                return Subject.session(session, logs);
            }
            return user != null ? Subject.user(user) : Subject.project(requireNonNull(project));
        }
    }

    abstract int run(Subject subject, Logs logs, Streams streams) throws IOException;

    @Override
    final int run(Streams streams) throws IOException {
        Logs logs = new Logs(files, streams.progress(), streams::note);
        return run(whose.find(logs), logs, streams);
    }

    final String noMatch() {
        return whose.containing != null
                ? "No entry contains that text. Masking may have replaced it in the log."
                : "No entry has that id. It must be as the log has it, where a user's is usually a hash. If users are not logged, try --containing.";
    }
}
