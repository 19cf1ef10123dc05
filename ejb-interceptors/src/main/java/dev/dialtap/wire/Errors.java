package dev.dialtap.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms in which the providers of any of the APIs report an error. */
final class Errors {
    /** An {@code error} member: an object, or only a message. */
    static final Shape ERROR = Shape.FACT.with(Shape.FACT, "type", "code", "message");

    static final Shape ERROR_WITH_CONTENT = ERROR.with(Shape.CONTENT, "message").withOthers(Shape.CONTENT);

    /** What every body's shape starts from. Gemini wraps an error in an array. */
    static final Shape BODY =
            Shape.facts("object", "type", "code").with(ERROR, "error").withElements(Shape.SKIPPED.with(ERROR, "error"));

    /** What every event's shape starts from. */
    static final Shape EVENT = Shape.facts("object", "type", "code")
            .with(ERROR_WITH_CONTENT, "error")
            .with(Shape.CONTENT, "message");

    private static final Json THE_WORD = JsonString.of("error");

    private Errors() {}

    /** Notes the error that a body or event holds or is, and returns whether there was one. */
    static boolean read(Json document, boolean namedError, Facts facts) {
        Json holder = document instanceof JsonArray array ? array.at(0) : document;
        if (readMember(holder, facts)) {
            return true;
        }
        boolean isError =
                namedError || THE_WORD.isSameLeaf(holder.get("type")) || THE_WORD.isSameLeaf(holder.get("object"));
        if (isError) {
            facts.fail(typeOf(holder));
        }
        return isError;
    }

    /** Notes the error in an {@code error} member, and returns whether there was one. */
    static boolean readMember(Json holder, Facts facts) {
        Json error = holder.get("error");
        boolean isError = error instanceof JsonObject
                ? error.members().values().stream().anyMatch(member -> !member.isBlank())
                : !error.isBlank() && !Boolean.FALSE.equals(error.flag());
        if (isError) {
            facts.fail(typeOf(error));
        }
        return isError;
    }

    /** The error object for an event that is the error itself. */
    static Json flat(Json event) {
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
        // The code is the more specific of the two, unless a server has put a sentence there.
        return hasType && (code == null || code.contains(" ")) ? type : code;
    }
}
