package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Collects the endpoints and formats of an {@link LlmProtocol}. A request belongs to the first endpoint that matches. */
public final class ProtocolBuilder {
    private final LlmProtocol.Names names;
    private final LlmProtocol.Content content;
    private final List<Endpoint> endpoints = new ArrayList<>();
    private Route.Kind ofPost = Route.Kind.GENERATE;
    private Route.Kind ofOtherMethods = Route.Kind.OTHER;
    private RequestFormat requests = RequestFormat.MODEL_ONLY;

    ProtocolBuilder(LlmProtocol.Names names, LlmProtocol.Content content) {
        this.names = names;
        this.content = content;
    }

    /** Adds the paths of a {@link PathPattern}, whose star is the model. */
    public ProtocolBuilder at(String paths) {
        return at(paths, route -> route);
    }

    public ProtocolBuilder at(String paths, UnaryOperator<Route> refinement) {
        PathPattern pattern = PathPattern.of(paths);
        return at((api, method, path) -> {
            String model = pattern.match(path);
            return model == null
                    ? null
                    : refinement.apply(Route.of(api, method).withModel(model.isEmpty() ? null : model));
        });
    }

    /** Adds paths that applications also use for other purposes, so that the answer must confirm the API. */
    public ProtocolBuilder maybeAt(String paths) {
        return at(paths, route -> route.provenBy(Route.Proof.ANSWER));
    }

    public ProtocolBuilder at(Endpoint endpoint) {
        endpoints.add(endpoint);
        return this;
    }

    /** Sets the kind of a POST and of any other method. The defaults are {@code GENERATE} and {@code OTHER}. */
    public ProtocolBuilder methods(Route.Kind post, Route.Kind others) {
        ofPost = post;
        ofOtherMethods = others;
        return this;
    }

    /** Sets which parameters are read from a request. By default only the model is. */
    public ProtocolBuilder requests(RequestFormat format) {
        requests = format;
        return this;
    }

    /** Builds a protocol whose stream events, if it has any, are in the same format as its non-streamed answers. */
    public LlmProtocol answers(JsonSelector body, Supplier<AnswerReader> readers) {
        return answers(body, body, readers);
    }

    /**
     * Builds the protocol. The selectors name the members that the parser keeps for the readers.
     *
     * @param body for {@link AnswerReader#readBody}. Build it on {@link ErrorReader#BODY}, or the answer's errors go
     *     unseen.
     * @param event for {@link AnswerReader#readEvent} and {@link AnswerReader#merge}, built on
     *     {@link ErrorReader#EVENT}
     */
    public LlmProtocol answers(JsonSelector body, JsonSelector event, Supplier<AnswerReader> readers) {
        LlmProtocol.Routing routing = new LlmProtocol.Routing(List.copyOf(endpoints), ofPost, ofOtherMethods);
        return new LlmProtocol(names, content, routing, requests, new LlmProtocol.Answers(body, event, readers));
    }
}
