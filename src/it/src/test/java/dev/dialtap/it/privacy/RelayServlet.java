package dev.dialtap.it.privacy;

import dev.dialtap.api.Caller;
import dev.dialtap.api.CurrentCall;
import dev.dialtap.api.OutboundCalls;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Passes a chat on to the model that a header names, through a client that DialTap watches. */
@WebServlet("/v1/chat/completions")
public class RelayServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient CurrentCall current;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String project = request.getHeader("Project");
        current.get().caller(Caller.ofProject(project).withSecured(project.equals("secured")));
        HttpRequest relayed = HttpRequest.newBuilder(
                        URI.create(request.getHeader("Model") + "?" + request.getQueryString()))
                .POST(HttpRequest.BodyPublishers.ofByteArray(
                        request.getInputStream().readAllBytes()))
                .build();
        HttpClient client = OutboundCalls.get()
                .wrap(HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build());
        response.getOutputStream()
                .write(client.sendAsync(relayed, HttpResponse.BodyHandlers.ofByteArray())
                        .join()
                        .body());
    }
}
