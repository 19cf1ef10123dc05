package dev.dialtap.it.assistant;

import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.websocket.OnMessage;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerEndpoint;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Streams each answer in pieces, and ends it with a line break. */
@Dependent
@ServerEndpoint("/chat")
public class ChatSocket {
    @Inject
    Assistant assistant;

    @OnMessage
    public void answer(String message, Session session) {
        assistant
                .chat(message)
                .onPartialResponse(piece -> send(session, piece))
                .onCompleteResponse(response -> send(session, "\n"))
                .onError(failure -> send(session, failure + "\n"))
                .start();
    }

    private static void send(Session session, String text) {
        try {
            session.getBasicRemote().sendText(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
