package dev.dialtap.internal.protocol.content;

import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonPath;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an API has its messages, and how their parts are read. In each list, the first path that has a value is used.
 *
 * @param input leads to the request's messages, or to its one text
 * @param output leads to one value for each choice of the answer
 * @param modelRoles the values of {@code role} or {@code type}, other than {@code assistant}, that mark the model's
 *     messages
 */
public record MessageFormat(
        Parts.BlockReader blocks,
        List<JsonPath> instructions,
        List<JsonPath> input,
        List<JsonPath> output,
        Set<String> modelRoles) {
    /** The format of an API without messages, and the base for an API whose messages are plain text. */
    public static final MessageFormat NONE = of((block, parts) -> {});

    // These hold for all APIs, because a gateway passes one vendor's finish reason on in another vendor's format.
    private static final Pattern OUT_OF_TOKENS = Pattern.compile("(?i)length|max_|exceeded");
    private static final Pattern FILTERED =
            Pattern.compile("(?i)filter|safety|refusal|guardrail|recitation|block|prohibited|spii");

    public static MessageFormat of(Parts.BlockReader blocks) {
        return new MessageFormat(blocks, List.of(), List.of(), List.of(), Set.of());
    }

    /** Maps a vendor's finish reason to {@code length} or {@code content_filter}; null if it means neither. */
    public static @Nullable String earlyEnd(String finishReason) {
        return OUT_OF_TOKENS.matcher(finishReason).find()
                ? "length"
                : FILTERED.matcher(finishReason).find() ? "content_filter" : null;
    }

    public MessageFormat withInstructions(String... paths) {
        return new MessageFormat(blocks, JsonPath.parse(paths), input, output, modelRoles);
    }

    public MessageFormat withInput(String... paths) {
        return new MessageFormat(blocks, instructions, JsonPath.parse(paths), output, modelRoles);
    }

    public MessageFormat withOutput(String... paths) {
        return new MessageFormat(blocks, instructions, input, JsonPath.parse(paths), modelRoles);
    }

    public MessageFormat withModelRoles(String... roles) {
        return new MessageFormat(blocks, instructions, input, output, Set.of(roles));
    }

    /** The parts of a message, a block, a list of either, or a bare text. */
    public List<Part> partsOf(Json content) {
        return Parts.read(blocks, content);
    }

    /** {@code system}, {@code assistant} or {@code user}; null if the message states none of them. */
    public @Nullable String roleOf(Json message) {
        String stated = message.first("role", "type").textOrEmpty();
        return switch (stated) {
            case "system", "assistant", "user" -> stated;
            case "developer" -> "system";
            default -> modelRoles.contains(stated) ? "assistant" : null;
        };
    }
}
