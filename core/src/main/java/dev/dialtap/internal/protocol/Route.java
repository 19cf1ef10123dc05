package dev.dialtap.internal.protocol;

import dev.dialtap.internal.protocol.ResponseMetadata.Ending;
import org.jspecify.annotations.Nullable;

/**
 * What a request's method and path ask of an LLM API.
 *
 * @param model the model that the path names
 * @param streamed whether the path asks for a stream; null if the request's body decides that
 */
public record Route(
        LlmProtocol protocol,
        Kind kind,
        @Nullable String model,
        @Nullable Boolean streamed,
        Proof proof) {
    public enum Kind {
        /** The call runs a model, so the response should have usage. */
        GENERATE,
        /** Reads or cancels a stored response, whose usage belongs to the call that made it. */
        FETCH,
        /** Counts tokens, which costs nothing although the answer holds a count. */
        COUNT_TOKENS,
        /** Any other method at a model's path, such as a listing. It needs no usage. */
        OTHER,
        /** Work that no vendor bills, such as moderation or loading a model. */
        FREE;

        /** Whether counts in the answer must not be billed. */
        public boolean isFree() {
            return this == FETCH || this == COUNT_TOKENS || this == FREE;
        }
    }

    /**
     * The evidence needed that a call is to this API, because applications use some of the same paths for other
     * purposes.
     */
    public enum Proof {
        PATH,
        /** A request that names a model, or an answer in the API's format. */
        EITHER_BODY,
        /** An answer in the API's format. Applications' own requests at this path name models too. */
        ANSWER,
        /** No body can confirm the API: the route is an {@link UnknownApi}, and the call is logged if it succeeds. */
        STATUS
    }

    /** The default route for an HTTP method: the path alone proves the API, and names no model. */
    public static Route of(LlmProtocol protocol, String method) {
        return new Route(protocol, protocol.kindOf(method), null, null, Proof.PATH);
    }

    public Route as(Kind changed) {
        return new Route(protocol, changed, model, streamed, proof);
    }

    public Route countingTokens() {
        return as(Kind.COUNT_TOKENS);
    }

    public Route withProtocol(LlmProtocol changed) {
        return new Route(changed, kind, model, streamed, proof);
    }

    public Route withModel(@Nullable String named) {
        return new Route(protocol, kind, named, streamed, proof);
    }

    public Route withStream(boolean asked) {
        return new Route(protocol, kind, model, asked, proof);
    }

    public Route provenBy(Proof needed) {
        return new Route(protocol, kind, model, streamed, needed);
    }

    /** Whether a body has yet to confirm the API. */
    public boolean tentative() {
        return proof != Proof.PATH;
    }

    /**
     * Whether the bodies show that the call was to this API. Error bodies do not identify an API, so for an error the
     * request decides.
     *
     * @param unanswered whether an upstream refused the call, or too little of its answer was seen
     */
    public boolean isConfirmed(RequestParameters request, ResponseMetadata answer, boolean unanswered) {
        boolean requestDecides =
                proof == Proof.EITHER_BODY || unanswered || (answer.ending() == Ending.FAILED && !answer.stream());
        return !tentative()
                || answer.recognized()
                || (requestDecides && proof != Proof.STATUS && request.model() != null);
    }

    /** A request's parameters, with those that the path gives. */
    public RequestParameters addTo(RequestParameters body) {
        return model == null && streamed == null ? body : body.withPath(model, streamed);
    }

    /** The value of {@code gen_ai.operation.name}. */
    public String operation() {
        return switch (kind) {
            case GENERATE, OTHER, FREE -> protocol.operation();
            case FETCH -> "fetch_response";
            case COUNT_TOKENS -> "count_tokens";
        };
    }
}
