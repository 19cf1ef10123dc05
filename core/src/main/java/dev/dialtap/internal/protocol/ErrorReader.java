package dev.dialtap.internal.protocol;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.FACT;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonArray;
import dev.dialtap.internal.protocol.json.JsonLeaf;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an error in any of the forms that the APIs' providers use. */
public final class ErrorReader {
    /** An {@code error} member: an object, or only a message. */
    public static final JsonSelector ERROR = FACT.with(FACT, "type", "code", "message");

    public static final JsonSelector ERROR_WITH_CONTENT =
            ERROR.with(CONTENT, "message").withOthers(CONTENT);

    /** What every body's selector starts from. Gemini wraps an error in an array. */
    public static final JsonSelector BODY = facts("object", "type", "code").with(ERROR, "error", "[].error");

    /** What every event's selector starts from. */
    public static final JsonSelector EVENT =
            facts("object", "type", "code").with(ERROR_WITH_CONTENT, "error").with(CONTENT, "message");

    private static final Json ERROR_WORD = JsonString.of("error");

    private ErrorReader() {}

    /** Notes the error if a body or event contains one or is one itself, and returns whether it did. */
    static boolean read(Json document, boolean namedError, MetadataBuilder metadata) {
        Json holder = document instanceof JsonArray array ? array.at(0) : document;
        if (readMember(holder, metadata)) {
            return true;
        }
        boolean isError =
                namedError || ERROR_WORD.isSameLeaf(holder.get("type")) || ERROR_WORD.isSameLeaf(holder.get("object"));
        if (isError) {
            metadata.fail(typeOf(holder));
        }
        return isError;
    }

    /** Notes the error in an {@code error} member, and returns whether there was one. */
    public static boolean readMember(Json holder, MetadataBuilder metadata) {
        Json error = holder.get("error");
        boolean isError = error instanceof JsonObject
                ? error.members().values().stream().anyMatch(member -> !member.isBlank())
                : !error.isBlank() && !Boolean.FALSE.equals(error.flag());
        if (isError) {
            metadata.fail(typeOf(error));
        }
        return isError;
    }

    /** Builds an error object from an event whose own members describe the error. */
    static Json errorObjectOf(Json event) {
        JsonObject error = new JsonObject();
        for (String name : List.of("type", "code", "message")) {
            if (event.get(name) instanceof JsonLeaf value) {
                error.put(name, value);
            }
        }
        return error;
    }

    private static @Nullable String typeOf(Json error) {
        Long number = error.get("code").wholeNumber();
        String code = number == null ? error.get("code").text() : number.toString();
        String type = error.get("type").text();
        boolean hasType = type != null && !type.equals("error");
        // The code is more specific than the type, but some servers put a sentence in the code.
        return hasType && (code == null || code.contains(" ")) ? type : code;
    }
}
