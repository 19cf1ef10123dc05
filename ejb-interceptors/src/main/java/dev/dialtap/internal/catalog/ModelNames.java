package dev.dialtap.internal.catalog;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The spellings under which a catalogue may list a model. */
final class ModelNames {
    private static final Pattern RESOURCE_PATH = Pattern.compile("^(arn:.*/|((projects|publishers)/.*/)?models/)");
    private static final Pattern COMPACT_DATE =
            Pattern.compile("-(20\\d\\d)(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])(?=$|[-:@])");
    // Not "global.", which has prices of its own.
    private static final Pattern BEDROCK_REGION = Pattern.compile("^(us|us-gov|eu|apac|au|ca|jp)\\.");

    private ModelNames() {}

    /** In lower case, and without the ARN or resource path around it. */
    static String normalize(String model) {
        return RESOURCE_PATH.matcher(model.strip().toLowerCase(Locale.ROOT)).replaceFirst("");
    }

    /** The closest first. */
    static List<String> spellings(String normalized) {
        return Stream.of(
                        normalized,
                        COMPACT_DATE.matcher(normalized).replaceAll("-$1-$2-$3"),
                        BEDROCK_REGION.matcher(normalized).replaceFirst(""))
                .distinct()
                .toList();
    }
}
