package dev.dialtap.cli.report;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.sheet.Header;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A property of a call, by which a report groups or selects calls. */
public record Key(String name, Function<Entry, String> value) {
    public static final String NAMES =
            "project, user, end_user, session, trace, deployment, model, provider, application, server, tier, unpriced, tag, tag:NAME, hour, day, month";
    private static final String TAG = "tag:";

    /** Throws {@link IllegalArgumentException} for a word that is no key. */
    public static Key parse(String typed, ZoneId zone) {
        return find(typed, zone)
                .orElseThrow(() ->
                        new IllegalArgumentException("There is no key '" + typed + "'. The keys are " + NAMES + "."));
    }

    static Optional<Key> find(String typed, ZoneId zone) {
        String word = typed.strip();
        if (word.matches("(?i)tags?[:.=].*\\S")) {
            String tag = word.split("[:.=]", 2)[1].strip();
            return Optional.of(new Key(TAG + tag, entry -> tagOf(entry, tag)));
        }
        String wanted = word.equalsIgnoreCase("tags") ? "tag" : Header.normalize(word);
        String name = wanted.equals("enduser") ? "end_user" : wanted;
        Function<Entry, String> value = switch (name) {
            case "project" -> entry -> entry.owner().project();
            case "user" -> entry -> entry.owner().user();
            case "end_user" -> entry -> entry.owner().endUser();
            case "session" -> entry -> entry.owner().session();
            case "trace" -> entry -> entry.lineage().tree();
            case "deployment" -> Entry::deployment;
            case "model" -> Entry::model;
            case "provider" -> Entry::seller;
            case "application" -> entry -> entry.origin().application();
            case "server" -> entry -> entry.origin().server();
            case "tier" -> entry -> entry.exchange().serviceTier();
            case "unpriced" -> Entry::unpricedReason;
            case "tag" -> Key::allTags;
            case "hour" -> localTime(zone, time -> time.truncatedTo(ChronoUnit.HOURS));
            case "day" -> localTime(zone, LocalDateTime::toLocalDate);
            case "month" -> localTime(zone, YearMonth::from);
            default -> null;
        };
        return value == null ? Optional.empty() : Optional.of(new Key(name, value));
    }

    private static Function<Entry, String> localTime(ZoneId zone, Function<LocalDateTime, Temporal> step) {
        return entry -> step.apply(LocalDateTime.ofInstant(entry.time(), zone)).toString();
    }

    static String inWords(List<Key> keys) {
        return keys.stream().map(Key::name).collect(Collectors.joining(" and "));
    }

    public boolean isTime() {
        return name.equals("hour") || name.equals("day") || name.equals("month");
    }

    /** Falls back to ignoring letter case, because a tag may be named after an HTTP header. */
    private static String tagOf(Entry entry, String name) {
        Map<String, String> tags = entry.owner().tags();
        String exact = tags.get(name);
        return exact != null
                ? exact
                : tags.entrySet().stream()
                        .filter(tag -> tag.getKey().equalsIgnoreCase(name))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse("");
    }

    /** Joins all of a call's tags into one value, so that a call with two tags is still counted in only one row. */
    private static String allTags(Entry entry) {
        return entry.owner().tags().entrySet().stream()
                .map(tag -> escaped(tag.getKey()) + "=" + escaped(tag.getValue()))
                .collect(Collectors.joining(";"));
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace(";", "\\;").replace("=", "\\=");
    }
}
