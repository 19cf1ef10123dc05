package dev.dialtap.internal.privacy.mask;

import com.google.re2j.Pattern;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.settings.MaskKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Replaces sensitive values in a body by markers. JSON stays JSON, and every other byte stays. Thread-safe. */
public final class Masker {
    /** The most bytes dropped from a truncated body's end. Any longer start of a value is matched by its recogniser. */
    private static final int LONGEST_CUT_VALUE = 128;

    private final Search.Rules rules;
    private final Set<String> repeatedNames;

    /** Creates a masker. Each operator-defined pattern is keyed by the kind that its markers show. */
    public Masker(Collection<MaskKind> kinds, Map<String, Pattern> patterns, SensitiveMembers members) {
        repeatedNames = members.paths(SensitiveMembers.Kind.REPEATED).lastNames();
        List<Recogniser> ofOperator = patterns.entrySet().stream()
                .<Recogniser>map(own -> new OperatorPattern(own.getKey(), own.getValue()))
                .toList();
        rules = new Search.Rules(
                recognisers(kinds), ofOperator, new NamedValues(Set.copyOf(kinds)), new OpaqueValues(members));
    }

    public boolean isOn() {
        return !rules.builtIn().isEmpty() || !rules.patterns().isEmpty();
    }

    /**
     * Masks a body. A truncated body also loses its last, partial word or number.
     *
     * @throws MaskingLimitException if the body must not be kept
     */
    public MaskedText mask(BodyText body) {
        Text text = Text.of(body);
        if (isWideUnicode(text)) {
            throw new MaskingLimitException("a body is in UTF-16 or UTF-32");
        }
        int end = body.isCut() ? Math.min(cutValueStart(text), UrlPasswords.cutPasswordStart(text)) : text.to;
        return new Search(rules).inBody(text).applyTo(body, end);
    }

    /** Whether a value begins in one event of a stream and ends in another. */
    public boolean findsSplitValue(BodyText stream) {
        for (JoinedDeltas.Joined joined : JoinedDeltas.of(stream, repeatedNames)) {
            for (Matches.Match match : new Search(rules).inString(joined.text()).all()) {
                if (joined.hasSeamIn(match)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the text is in UTF-16 or UTF-32, judged by a zero among its first four bytes. */
    static boolean isWideUnicode(Text text) {
        return text.part(0, Math.min(4, text.to)).next('\0', 0) < Math.min(4, text.to);
    }

    /** The start of the partial word or number at the end of a truncated text. */
    private static int cutValueStart(Text text) {
        int at = text.to;
        int word = 0;
        while (at > 0 && text.to - at < LONGEST_CUT_VALUE) {
            byte last = text.at(at - 1);
            // A space counts as part of the cut value only between groups of digits or capitals, as in a card or an
            // account number.
            boolean betweenGroups =
                    last == ' ' && (word & Ascii.LOWER) == 0 && text.is(at - 2, Ascii.DIGIT | Ascii.UPPER);
            if (!betweenGroups && !Ascii.is(last, Ascii.WORD | Ascii.DOT) && "@+%\\".indexOf(last) < 0) {
                break;
            }
            word = betweenGroups ? 0 : word | Ascii.classesOf(text.bytes, at - 1, at);
            at--;
        }
        return at;
    }

    private static List<Recogniser> recognisers(Collection<MaskKind> kinds) {
        List<Recogniser> all = new ArrayList<>();
        List<Triggered.Rule> atDigits = new ArrayList<>();
        List<Triggered.Rule> atSigns = new ArrayList<>();
        for (MaskKind kind : kinds.stream().sorted().toList()) {
            switch (kind) {
                case SECRETS -> {
                    all.addAll(List.of(new ApiKeys(), new PrivateKeys()));
                    atSigns.add(new UrlPasswords());
                }
                case CARDS -> atDigits.add(new Cards());
                case IBANS -> atDigits.add(new Ibans());
                case EMAILS -> atSigns.add(new Emails());
                case PHONES -> atDigits.add(new Phones());
                case SSNS -> atDigits.add(new Ssns());
                case IPS -> all.add(new IpAddresses());
            }
        }
        Stream.of(new Triggered(Triggered.Trigger.DIGIT, atDigits), new Triggered(Triggered.Trigger.AT_SIGN, atSigns))
                .filter(pass -> !pass.rules().isEmpty())
                .forEach(all::add);
        return all;
    }
}
