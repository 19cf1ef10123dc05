package dev.dialtap.internal.protocol.content;

import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The conditions under which a string at one path of an API is a file.
 *
 * @param needsDataUrl whether only a data URL counts, because the member may also hold an address or an id
 * @param ofType tests the {@code type} member beside the string; null if the path alone decides
 * @param family such as {@code audio}, which turns a format such as {@code wav} into a media type; empty if unknown
 * @param levelsUp where the media type is stated: 0 in the object that holds the string, 1 in the object around that
 * @param inPieces whether a stream spreads one file over many events
 */
public record FilePlace(
        boolean needsDataUrl, @Nullable Predicate<String> ofType, String family, int levelsUp, boolean inPieces) {
    public static final FilePlace DATA_URL = new FilePlace(true, null, "", 0, false);
    public static final FilePlace BASE64 = new FilePlace(false, null, "", 0, false);
    public static final FilePlace IMAGE = BASE64.of("image");
    public static final FilePlace AUDIO = BASE64.of("audio");

    /** DIAL's attachments may also be text, so their {@code type} must be a binary media type. */
    public static final FilePlace ATTACHMENT =
            BASE64.ifType("(?i)(image/(?!svg)|audio/|video/|application/(pdf|zip|octet-stream|msword|vnd\\.)).*");

    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]{1,32}/[\\w.+-]{1,96}");

    public FilePlace ifType(String regex) {
        return new FilePlace(needsDataUrl, Pattern.compile(regex).asMatchPredicate(), family, levelsUp, inPieces);
    }

    public FilePlace of(String mediaFamily) {
        return new FilePlace(needsDataUrl, ofType, mediaFamily, levelsUp, inPieces);
    }

    public FilePlace describedAbove() {
        return new FilePlace(needsDataUrl, ofType, family, 1, inPieces);
    }

    public FilePlace streamed() {
        return new FilePlace(needsDataUrl, ofType, family, levelsUp, true);
    }

    public boolean accepts(@Nullable String type) {
        return ofType == null || (type != null && ofType.test(type));
    }

    /** Converts a media type or a bare format such as {@code wav} to a media type. Null if the text is neither. */
    public @Nullable String mediaType(@Nullable String stated) {
        String name = stated == null ? "" : stated.split(";", 2)[0].strip();
        String type = switch (name) {
            case "mp3" -> "audio/mpeg";
            case "pdf" -> "application/pdf";
            default -> name.contains("/") ? name : family + "/" + name;
        };
        return MEDIA_TYPE.matcher(type).matches() ? type.toLowerCase(Locale.ROOT) : null;
    }
}
