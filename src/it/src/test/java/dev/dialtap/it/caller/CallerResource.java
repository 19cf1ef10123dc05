package dev.dialtap.it.caller;

import static dev.dialtap.it.caller.Question.PROMPT;

import dev.dialtap.api.Caller;
import dev.dialtap.api.CurrentCall;
import dev.langchain4j.http.client.HttpClientBuilder;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.context.ManagedExecutor;

@Path("/")
@ApplicationScoped
public class CallerResource {
    @Inject
    CurrentCall current;

    @Inject
    Summarizer summarizer;

    @Inject
    Instance<HttpClientBuilder> produced;

    private final ManagedExecutor executor = ManagedExecutor.builder().build();

    /** Answers with all that the application saw, exceptions too. */
    @GET
    @Path("ask/{library}")
    public String ask(@PathParam("library") Library library, @BeanParam Question question) {
        current.get().caller(new Caller("atlas", List.of(), question.secured, Map.of("sub", "ada"), null));
        Transcript seen = new Transcript(question.pieces);
        try {
            call(library, question, seen);
        } catch (Exception e) {
            seen.threw(e);
        }
        return seen.toString();
    }

    @GET
    @Path("summary")
    public String summary(@BeanParam Question question) {
        return summarizer.summarize(question);
    }

    /** A gateway, which relays the upstream's answer. */
    @POST
    @Path("v1/chat/completions")
    public StreamingOutput relay(@BeanParam Question question, String request) {
        Client client = ClientBuilder.newClient();
        InputStream answer = client.target(question.url()).request().post(Entity.json(request), InputStream.class);
        return out -> {
            try (client;
                    answer) {
                answer.transferTo(out);
            }
        };
    }

    private void call(Library library, Question question, Transcript seen) throws Exception {
        HttpClients http = new HttpClients(question, seen);
        VendorSdks sdks = new VendorSdks(question, seen);
        switch (library) {
            case REST, REST_ASYNC -> http.rest(library == Library.REST_ASYNC, executor);
            case MICROPROFILE, MICROPROFILE_ASYNC -> http.microProfile(library == Library.MICROPROFILE_ASYNC);
            case JDK, JDK_ASYNC -> http.jdk(library == Library.JDK_ASYNC);
            case OKHTTP, OKHTTP_ENQUEUED -> http.okHttp(library == Library.OKHTTP_ENQUEUED);
            case LANGCHAIN4J ->
                seen.add(LangChain4jModels.blocking(question).build().chat(PROMPT));
            case LANGCHAIN4J_ASYNC ->
                seen.add(LangChain4jModels.blocking(question)
                        .build()
                        .chatAsync(PROMPT)
                        .join());
            case LANGCHAIN4J_PRODUCED ->
                seen.add(LangChain4jModels.blocking(question)
                        .httpClientBuilder(produced.get())
                        .build()
                        .chat(PROMPT));
            case LANGCHAIN4J_STREAM -> new LangChain4jModels(question, seen).stream();
            case LANGCHAIN4J_PUBLISHER -> new LangChain4jModels(question, seen).publish();
            case OPENAI, OPENAI_ASYNC, OPENAI_STREAM -> sdks.openAi(library);
            case GOOGLE, GOOGLE_STREAM -> sdks.google(library == Library.GOOGLE_STREAM);
            case ANTHROPIC, ANTHROPIC_ASYNC, ANTHROPIC_STREAM -> sdks.anthropic(library);
        }
    }
}
