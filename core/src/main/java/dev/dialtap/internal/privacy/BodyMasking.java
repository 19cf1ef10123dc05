package dev.dialtap.internal.privacy;

import dev.dialtap.internal.privacy.mask.CredentialMembers;
import dev.dialtap.internal.privacy.mask.MaskedText;
import dev.dialtap.internal.privacy.mask.Masker;
import dev.dialtap.internal.privacy.mask.TokenLists;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.telemetry.metrics.Metric;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.util.Map;
import java.util.function.Function;

/**
 * Masks a call's request, response and assembled answer together, so that none reveals a value that is masked in
 * another.
 */
record BodyMasking(
        Masker masker, CredentialMembers credentials, TokenLists tokenLists, boolean removesFiles, Metrics metrics) {
    private static final MaskedText NOTHING = new MaskedText(BodyText.EMPTY, Map.of());

    /**
     * Masks the request's credentials. The response is searched only if it may repeat them: if it is an error, or its
     * API echoes credentials.
     */
    Bodies.Kept maskCredentials(Bodies.Kept bodies, boolean failed, boolean echoed) {
        BodyText sent = bodies.request();
        MaskedText request = credentials.mask(sent);
        if (request.hasMatch()) {
            bodies = bodies.withRequest(request.text(), bodies.requestNotes().plus(counted(request)));
        }
        if (!failed && !echoed) {
            return bodies;
        }
        Function<BodyText, MaskedText> inAnswer = failed && request.hasMatch()
                ? error -> credentials.maskInError(error, sent, removesFiles)
                : credentials::mask;
        MaskedText response = inAnswer.apply(bodies.response());
        MaskedText assembled = bodies.assembled() == null ? NOTHING : inAnswer.apply(bodies.assembled());
        if (!response.hasMatch() && !assembled.hasMatch()) {
            return bodies;
        }
        return bodies.withResponse(
                response.text(),
                bodies.assembled() == null ? null : assembled.text(),
                bodies.responseNotes().plus(counted(assembled.hasMatch() ? assembled : response)));
    }

    Bodies.Kept maskRequest(Bodies.Kept bodies) {
        MaskedText request = masker.mask(bodies.request());
        return bodies.withRequest(request.text(), bodies.requestNotes().plus(counted(request)));
    }

    /**
     * Masks the response. If a sensitive value is split across a stream's events, only the assembled answer is kept.
     */
    Bodies.Kept maskResponse(Bodies.Kept bodies) {
        boolean promptMasked = !bodies.requestNotes().markers().isEmpty();
        MaskedText assembled = bodies.assembled() == null ? NOTHING : mask(bodies.assembled(), promptMasked);
        BodyText whole = bodies.assembled() == null ? null : assembled.text();
        if (assembled.hasMatch() || masker.findsSplitValue(bodies.response())) {
            return bodies.withResponse(
                    BodyText.EMPTY,
                    whole,
                    bodies.responseNotes().plus(counted(assembled)).withoutStream());
        }
        MaskedText response = mask(bodies.response(), promptMasked);
        return bodies.withResponse(
                response.text(), whole, bodies.responseNotes().plus(counted(response)));
    }

    private MaskedText mask(BodyText answer, boolean promptMasked) {
        MaskedText masked = masker.mask(answer);
        BodyText text = masked.hasMatch() ? tokenLists.withoutAnswerTokens(masked.text()) : masked.text();
        return new MaskedText(promptMasked ? tokenLists.withoutPromptTokens(text) : text, masked.counts());
    }

    private Map<String, Integer> counted(MaskedText masked) {
        masked.counts()
                .forEach((kind, count) -> metrics.labelled(
                                "dial_analytics_masked_values_total",
                                "Values in bodies that were replaced by a marker",
                                new Metric.Label("kind", kind))
                        .add(count));
        return masked.counts();
    }
}
