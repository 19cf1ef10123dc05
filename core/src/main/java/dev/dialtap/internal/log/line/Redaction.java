package dev.dialtap.internal.log.line;

import dev.dialtap.internal.protocol.body.Bodies;
import java.util.function.UnaryOperator;

/**
 * How a log writes a line that has no bodies.
 *
 * @param emptyBodies whether each omitted body is written as an empty string
 * @param withoutQuery masks a URI's query values, which may hold a prompt
 */
public record Redaction(boolean emptyBodies, UnaryOperator<String> withoutQuery) {
    public byte[] removeBodies(LoggedLine line, Bodies.Omitted reason) {
        return line.withoutBodies(reason, emptyBodies, withoutQuery);
    }
}
