package dev.dialtap.internal.protocol.content;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonString;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects the parts of one message, as an API's {@link BlockReader} finds them. */
public final class Parts {
    private static final List<String> MODALITIES = List.of("image", "audio", "video", "document");

    /** Reads one JSON object, which is a message or a block of one, in an API's own terms. */
    public interface BlockReader {
        void read(Json block, Parts parts);
    }

    private final BlockReader reader;
    private final List<Part> found;
    private final String wordsType;

    private Parts(BlockReader reader, List<Part> found, String wordsType) {
        this.reader = reader;
        this.found = found;
        this.wordsType = wordsType;
    }

    static List<Part> read(BlockReader reader, Json content) {
        Parts parts = new Parts(reader, new ArrayList<>(), "text");
        parts.add(content);
        return parts.found;
    }

    /** Adds a bare text, a block, or a list of either. */
    public void add(Json content) {
        String words = content.text();
        if (words != null) {
            found.add(new Part.Words(wordsType, words));
        } else if (content instanceof JsonObject) {
            reader.read(content, this);
        }
        content.elements().forEach(this::add);
    }

    /** Like {@link #add}, for content whose texts are the model's reasoning. */
    public void addReasoning(Json content) {
        new Parts(reader, found, "reasoning").add(content);
    }

    public void addToolCall(Json id, Json name, Json arguments) {
        found.add(new Part.ToolCall(id.text(), name.textOrEmpty(), textOrJson(arguments, "{}")));
    }

    /** Adds a tool's result. Of a list of blocks only the texts are kept, because the blocks may also hold files. */
    public void addToolResult(Json id, Json result) {
        List<Part> blocks = result instanceof JsonArray ? read(reader, result) : List.of();
        String response = blocks.isEmpty()
                ? textOrJson(result, "")
                : blocks.stream()
                        .flatMap(part -> part instanceof Part.Words words ? Stream.of(words.content()) : Stream.empty())
                        .collect(Collectors.joining("\n"));
        found.add(new Part.ToolResponse(id.text(), response));
    }

    /** Adds a file if the block has a media type, or a type such as {@code input_image}. Returns whether it was a file. */
    public boolean addIfFile(String blockType, Json mediaType) {
        String stated = mediaType.text();
        String modality = MODALITIES.stream()
                .filter(requireNonNullElse(stated, blockType)::contains)
                .findFirst()
                .orElse(stated != null || blockType.endsWith("file") ? "document" : null);
        if (modality != null) {
            found.add(new Part.Media(modality, stated));
        }
        return modality != null;
    }

    private static String textOrJson(Json value, String ifBlank) {
        return value.isBlank() ? ifBlank : value instanceof JsonString ? value.textOrEmpty() : value.toString();
    }
}
