package dev.dialtap.internal.billing.usage;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that vendors count and bill. A new one needs only a constant here and a line in the protocol that reads it:
 * its setting, catalogue rate, item in the entry, storage and roll-ups follow. Declare it after any quantity that
 * contains it.
 */
public enum Quantity {
    /** The total of tokens that the vendor states. It has no rate. */
    TOTAL(Type.TOKENS, "", "", null),
    INPUT(Type.TOKENS, "prompt", "input_mtok", TOTAL),
    OUTPUT(Type.TOKENS, "completion", "output_mtok", TOTAL),
    CACHE_READ(Type.TOKENS, "cacheRead", "cache_read_mtok", INPUT),
    CACHE_WRITE(Type.TOKENS, "cacheWrite", "cache_write_mtok", INPUT),
    CACHE_WRITE_1H(Type.PREMIUM_TOKENS, "cacheWrite1h", "cache_write_1h_mtok", CACHE_WRITE),
    CACHE_WRITE_12H(Type.PREMIUM_TOKENS, "cacheWrite12h", "cache_write_12h_mtok", CACHE_WRITE),
    /** Includes cached audio, as the image and video inputs include theirs. */
    AUDIO_INPUT(Type.PREMIUM_MEDIA, "audioPrompt", "input_audio_mtok", INPUT),
    IMAGE_INPUT(Type.MEDIA, "imagePrompt", "input_image_mtok", INPUT),
    VIDEO_INPUT(Type.MEDIA, "videoPrompt", "input_video_mtok", INPUT),
    AUDIO_CACHE_READ(Type.MEDIA, "audioCacheRead", "cache_audio_read_mtok", CACHE_READ, AUDIO_INPUT),
    IMAGE_CACHE_READ(Type.MEDIA, "imageCacheRead", "cache_image_read_mtok", CACHE_READ, IMAGE_INPUT),
    VIDEO_CACHE_READ(Type.MEDIA, "videoCacheRead", "cache_video_read_mtok", CACHE_READ, VIDEO_INPUT),
    REASONING(Type.TOKENS, "reasoning", "output_reasoning_mtok", OUTPUT),
    AUDIO_OUTPUT(Type.PREMIUM_MEDIA, "audioCompletion", "output_audio_mtok", OUTPUT),
    IMAGE_OUTPUT(Type.PREMIUM_MEDIA, "imageCompletion", "output_image_mtok", OUTPUT),
    VIDEO_OUTPUT(Type.PREMIUM_MEDIA, "videoCompletion", "output_video_mtok", OUTPUT),
    /** For Gemini, the distinct queries that are not empty. */
    WEB_SEARCH(Type.UNITS, "webSearch", "web_searches_kcount", null),
    /** A search by OpenAI's preview tool, which has its own fee. */
    WEB_SEARCH_PREVIEW(Type.UNITS, "webSearchPreview", "web_preview_searches_kcount", null),
    /** A grounding with Google Maps. */
    MAPS_SEARCH(Type.UNITS, "mapsSearch", "maps_searches_kcount", null),
    FILE_SEARCH(Type.UNITS, "fileSearch", "storage_searches_kcount", null),
    CODE_EXECUTION(Type.UNITS, "codeExecution", "code_executions_kcount", null),
    /** What a rerank is billed by. */
    SEARCH_UNIT(Type.UNITS, "searchUnit", "rerank_searches_kcount", null),
    AUDIO_SECOND(Type.UNITS, "audioSecond", "audio_hours", null),
    INPUT_CHARACTER(Type.UNITS, "promptCharacter", "input_mchars", null),
    OUTPUT_CHARACTER(Type.UNITS, "completionCharacter", "output_mchars", null),
    /** A fee for the call itself. No protocol reads it: pricing counts one per call if there is a rate for it. */
    REQUEST(Type.UNITS, "request", "requests_kcount", null),

    /** A page that OCR read, without an annotation. */
    DOCUMENT_PAGE(Type.UNITS, "documentPage", "input_document_kpages", null),
    ANNOTATED_PAGE(Type.UNITS, "annotatedPage", "input_annotated_document_kpages", null),
    /** An image that an embedding model bills by the piece. */
    EMBEDDED_IMAGE(Type.UNITS, "embeddedImage", "input_images_kcount", null);

    /** How a quantity relates to the others. A premium one is known to cost more than the quantity it is part of. */
    public enum Type {
        TOKENS,
        PREMIUM_TOKENS,
        /** Tokens of one modality. They may also be cached or reasoning tokens. */
        MEDIA,
        PREMIUM_MEDIA,
        /** Units other than tokens. Tiers and regions do not change their rates. */
        UNITS
    }

    private final Type type;
    private final String setting;
    private final String catalogKey;
    private final @Nullable Quantity whole;
    private final @Nullable Quantity modality;
    private final String kind = name().toLowerCase(Locale.ROOT);

    Quantity(Type type, String setting, String catalogKey, @Nullable Quantity whole) {
        this(type, setting, catalogKey, whole, null);
    }

    Quantity(Type type, String setting, String catalogKey, @Nullable Quantity whole, @Nullable Quantity modality) {
        this.type = type;
        this.setting = setting;
        this.catalogKey = catalogKey;
        this.whole = whole;
        this.modality = modality;
    }

    /** The quantity whose count includes this one's. */
    public @Nullable Quantity whole() {
        return whole;
    }

    /** For cached tokens of one modality, that modality's input, which also includes them. Otherwise null. */
    public @Nullable Quantity modality() {
        return modality;
    }

    /** Whether the other's count includes this one's, directly or not. */
    public boolean isPartOf(Quantity other) {
        return whole != null && (whole == other || modality == other || whole.isPartOf(other));
    }

    public boolean isTokens() {
        return type != Type.UNITS;
    }

    public boolean isMedia() {
        return type == Type.MEDIA || type == Type.PREMIUM_MEDIA;
    }

    public boolean isPremium() {
        return type == Type.PREMIUM_TOKENS || type == Type.PREMIUM_MEDIA;
    }

    /** The {@code kind} of its item in the entry. */
    public String kind() {
        return kind;
    }

    /** The last part of {@code pricing.<deployment>.<rate>}. */
    public String setting() {
        return setting;
    }

    /** Its price key in a genai-prices catalogue. */
    public String catalogKey() {
        return catalogKey;
    }
}
