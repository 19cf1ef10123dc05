package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonObject;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one response in the terms of its API. Each response has its own instance, which may keep state between events. */
public interface AnswerReader {
    /** Takes what the response's headers say, before any of its body. Names are matched in any case. */
    default void readHeaders(Function<String, @Nullable String> header, MetadataBuilder metadata) {}

    /** Receives the decoded bytes before they are parsed, for a body that holds many answers, as a batch's does. */
    default void readBytes(byte[] bytes, int offset, int length) {}

    /** How an answer with this first byte is split into events; null if the answer is one JSON document. */
    default Framer.@Nullable Framing framing(byte firstByte) {
        return firstByte == '{' || firstByte == '[' ? null : SseFramer::new;
    }

    /** Takes the id, model, usage and finish reasons of an answer that is not streamed. */
    void readBody(Json body, MetadataBuilder metadata);

    /** Reads one stream event's metadata. Reading the same event twice must change nothing. */
    default void readEvent(Json event, MetadataBuilder metadata) {
        readBody(event, metadata);
    }

    /**
     * Adds an event to the answer. Append only members that are selected as {@link JsonSelector#FRAGMENT}, and never
     * branch on their text: an event that differs from the previous one only in that text is not parsed.
     */
    default void merge(Json event, AssembledAnswer answer) {
        answer.setAll(answer.root(), event);
    }

    /** Adds the members that the API's non-streamed answers always have, and that no event has set. */
    default void complete(JsonObject answer) {}

    /** Renders the answer for the log. An API whose answers are binary overrides this. */
    default BodyText render(BodyText answer) {
        return answer;
    }

    /** Corrects the route once the answer is read, for a path where only the answer shows the API or operation. */
    default Route answered(Route asked) {
        return asked;
    }
}
