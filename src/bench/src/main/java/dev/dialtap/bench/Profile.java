package dev.dialtap.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Sums a flight recording's samples by the innermost method of DialTap that was at work. */
final class Profile {
    private static final String ELSEWHERE = "(Liberty and the application)";
    private static final int SHOWN = 40;
    private static final String OURS = "dev.dialtap.internal.";
    // DialTap passes the call on to these, and their time is not its own.
    private static final Pattern HOST =
            Pattern.compile("(com\\.ibm|io\\.openliberty|org\\.jboss|dev\\.dialtap\\.bench)\\..*");

    private Profile() {}

    static void print(Path recording) throws IOException {
        List<String> owners = RecordingFile.readAllEvents(recording).stream()
                .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
                .map(Profile::owner)
                .toList();
        System.out.println("Share of " + owners.size() + " samples of Java code in " + recording);
        owners.stream().collect(Collectors.groupingBy(owner -> owner, Collectors.counting())).entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(SHOWN)
                .forEach(share -> System.out.printf(
                        Locale.ROOT, "%5.1f%%  %s%n", 100.0 * share.getValue() / owners.size(), share.getKey()));
    }

    private static String owner(RecordedEvent sample) {
        return sample.getStackTrace().getFrames().stream()
                .map(frame -> frame.getMethod().getType().getName() + "."
                        + frame.getMethod().getName())
                .filter(method -> method.startsWith(OURS)
                        ? !method.contains(".shaded.")
                        : HOST.matcher(method).matches())
                .findFirst()
                .filter(method -> method.startsWith(OURS))
                .map(method -> method.substring(OURS.length()))
                .orElse(ELSEWHERE);
    }
}
