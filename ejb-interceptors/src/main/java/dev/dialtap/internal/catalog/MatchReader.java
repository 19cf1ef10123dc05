package dev.dialtap.internal.catalog;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads a catalogue's match rules. They test text that is already in lower case. */
final class MatchReader {
    private static final String RULE = "one rule: equals, starts_with, ends_with, contains, regex, or, and";

    private MatchReader() {}

    static Predicate<String> rule(CatalogJson json) throws IOException, CatalogException {
        Predicate<String> rule = switch (String.valueOf(json.firstMember())) {
            case "equals" -> lowerCase(json)::equals;
            case "starts_with" -> {
                String start = lowerCase(json);
                yield name -> name.startsWith(start);
            }
            case "ends_with" -> {
                String end = lowerCase(json);
                yield name -> name.endsWith(end);
            }
            case "contains" -> {
                String part = lowerCase(json);
                yield name -> name.contains(part);
            }
            case "regex" -> pattern(json, 0).asPredicate();
            case "or" -> {
                List<Predicate<String>> rules = json.list(() -> rule(json));
                yield name -> rules.stream().anyMatch(one -> one.test(name));
            }
            case "and" -> {
                List<Predicate<String>> rules = json.list(() -> rule(json));
                yield name -> rules.stream().allMatch(one -> one.test(name));
            }
            default -> throw json.error("must be " + RULE);
        };
        json.expect(json.nextMember() == null, RULE);
        return rule;
    }

    /** An {@code api_pattern}, which must match at the start of a URL. */
    static Predicate<String> urlStart(CatalogJson json) throws IOException, CatalogException {
        Pattern pattern = pattern(json, Pattern.CASE_INSENSITIVE);
        return url -> !pattern.pattern().isEmpty() && pattern.matcher(url).lookingAt();
    }

    private static String lowerCase(CatalogJson json) throws IOException, CatalogException {
        return json.text().toLowerCase(Locale.ROOT);
    }

    private static Pattern pattern(CatalogJson json, int flags) throws IOException, CatalogException {
        try {
            return Pattern.compile(json.text(), flags);
        } catch (PatternSyntaxException e) {
            throw json.error("is no regular expression: " + e.getDescription());
        }
    }
}
