package dev.dialtap.internal.protocol.google;

import dev.dialtap.internal.protocol.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps a protobuf enum's numbers to its names, since some of Google's clients ask for enums as numbers. */
record ProtoEnum(List<String> namesFromOne) {
    /** Only the first five are listed, because Vertex and the Gemini API number the later ones differently. */
    static final ProtoEnum FINISH_REASON =
            new ProtoEnum(List.of("STOP", "MAX_TOKENS", "SAFETY", "RECITATION", "OTHER"));

    static final ProtoEnum BLOCK_REASON = new ProtoEnum(List.of("SAFETY", "OTHER", "BLOCKLIST", "PROHIBITED_CONTENT"));
    static final ProtoEnum MODALITY = new ProtoEnum(List.of("TEXT", "IMAGE", "VIDEO", "AUDIO", "DOCUMENT"));
    static final ProtoEnum TRAFFIC_TYPE = new ProtoEnum(List.of("ON_DEMAND", "PROVISIONED_THROUGHPUT"));

    /** The constant's name; null if it is unspecified, and its digits if it is a number that is not listed. */
    @Nullable
    String name(Json value) {
        int number = value.indexOr(0);
        if (number == 0) {
            String name = value.text();
            return name == null || name.endsWith("_UNSPECIFIED") ? null : name;
        }
        return number <= namesFromOne.size() ? namesFromOne.get(number - 1) : Integer.toString(number);
    }
}
