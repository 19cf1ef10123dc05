package dev.dialtap.internal.settings;

import java.util.Locale;
import java.util.regex.Pattern;

/** The name under which a web module keeps its background jobs in Redis. */
public final class JobNamespace {
    // A bare number is not taken for a version: shop-1 and shop-2 are more likely two applications.
    private static final Pattern VERSION = Pattern.compile("(?<=.)[-_]v?\\d+(\\.\\d|-snapshot).*");

    private JobNamespace() {}

    /** The default namespace. Versions are dropped, since the names often come from files that are renamed with each release. */
    public static String of(String application, String module) {
        return withoutVersion(application) + "/" + withoutVersion(module);
    }

    private static String withoutVersion(String name) {
        return VERSION.matcher(name.toLowerCase(Locale.ROOT)).replaceFirst("");
    }
}
