package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that is particular to one LLM API. To add an API, build one with {@link #named} and list it in
 * {@code KnownProtocols}. Limits, decompression, masking, pricing and tracing then apply to it. {@code MistralOcr} is a
 * small example.
 *
 * <p>One instance serves all calls, on many threads. The state of a response is in its {@link AnswerReader}.
 */
public class LlmProtocol {
    /**
     * What an API is called.
     *
     * @param api the value of {@code dial.api}. An {@code LlmApi} constant of this name, in upper case, binds a method to it.
     * @param vendor the vendor that defines the API, by its name in the price catalogue. The model is looked up under it if
     *     the upstream's URI names no provider. Null for a self-hosted server, whose models have no list price.
     * @param operation the value of {@code gen_ai.operation.name}
     */
    public record Names(String api, @Nullable String vendor, String operation) {
        /**
         * States where the bodies hold files, secrets and messages. Privacy and tracing need all three, so none is
         * optional.
         */
        public ProtocolBuilder content(FilePlaces files, SensitiveMembers sensitive, MessageFormat messages) {
            return new ProtocolBuilder(this, new Content(files, sensitive, messages));
        }
    }

    record Content(FilePlaces files, SensitiveMembers sensitive, MessageFormat messages) {}

    record Routing(List<Endpoint> endpoints, Route.Kind ofPost, Route.Kind ofOtherMethods) {}

    record Answers(JsonSelector body, JsonSelector event, Supplier<AnswerReader> readers) {}

    private final Names names;
    private final Content content;
    private final Routing routing;
    private final RequestFormat requests;
    private final Answers answers;

    LlmProtocol(Names names, Content content, Routing routing, RequestFormat requests, Answers answers) {
        this.names = names;
        this.content = content;
        this.routing = routing;
        this.requests = requests;
        this.answers = answers;
    }

    protected LlmProtocol(LlmProtocol model) {
        this(model.names, model.content, model.routing, model.requests, model.answers);
    }

    /** Begins a protocol. {@link Names} explains the arguments. */
    public static Names named(String api, @Nullable String vendor, String operation) {
        return new Names(api, vendor, operation);
    }

    public String name() {
        return names.api;
    }

    public @Nullable String vendor() {
        return names.vendor;
    }

    public String operation() {
        return names.operation;
    }

    /** Where the bodies hold base64 files, which {@code analytics.collectInlineFiles=false} removes. */
    public FilePlaces filePlaces() {
        return content.files;
    }

    public SensitiveMembers sensitiveMembers() {
        return content.sensitive;
    }

    /** How the bodies become the messages on a span. */
    public MessageFormat messageFormat() {
        return content.messages;
    }

    public RequestFormat requests() {
        return requests;
    }

    public JsonSelector bodySelector() {
        return answers.body;
    }

    public JsonSelector eventSelector() {
        return answers.event;
    }

    public AnswerReader newReader() {
        return answers.readers.get();
    }

    /** The route of a request, or null if it is not for this API. The path is decoded and has no trailing slash. */
    public @Nullable Route route(String method, String path) {
        for (int index = 0; index < routing.endpoints.size(); index++) {
            Route route = routing.endpoints.get(index).route(this, method, path);
            if (route != null) {
                return route;
            }
        }
        return null;
    }

    /** The route of a call that {@code @Analytics} binds to this API although its path is not one of the API's. */
    public Route boundRoute(String method) {
        return Route.of(this, kindOf(method) == Route.Kind.OTHER ? "POST" : method);
    }

    Route.Kind kindOf(String method) {
        return method.equals("POST") ? routing.ofPost : routing.ofOtherMethods;
    }

    /** This protocol with the vendor and operation that an answer showed. */
    public LlmProtocol servedAs(@Nullable String vendor, String operation) {
        return new LlmProtocol(new Names(names.api, vendor, operation), content, routing, requests, answers);
    }

    /** This protocol with other readers, for an endpoint whose answers differ. */
    public LlmProtocol readBy(Supplier<AnswerReader> readers) {
        return new LlmProtocol(names, content, routing, requests, new Answers(answers.body, answers.event, readers));
    }

    @Override
    public String toString() {
        return name();
    }
}
