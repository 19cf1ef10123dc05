package dev.dialtap.internal.protocol.openai;

import dev.dialtap.internal.protocol.Endpoint;
import dev.dialtap.internal.protocol.PathPattern;
import dev.dialtap.internal.protocol.Route;

/**
 * Routes OpenAI endpoints whose paths applications may also use for other things. Under {@code /v1} or an Azure
 * deployment, the bodies need to prove less.
 */
final class OpenAiPaths {
    private OpenAiPaths() {}

    /** An endpoint that applications' own paths often resemble. */
    static Endpoint common(String endings) {
        return endpoint(endings, Route.Proof.EITHER_BODY, Route.Proof.ANSWER);
    }

    /** An endpoint that applications' own paths seldom resemble. */
    static Endpoint rare(String endings) {
        return endpoint(endings, Route.Proof.PATH, Route.Proof.EITHER_BODY);
    }

    private static Endpoint endpoint(String endings, Route.Proof usual, Route.Proof elsewhere) {
        PathPattern anywhere = PathPattern.of(endings);
        PathPattern versioned = PathPattern.of("/v1" + endings);
        return (api, method, path) -> {
            if (anywhere.match(path) == null) {
                return null;
            }
            boolean isUsual = versioned.match(path) != null || path.contains("/openai/deployments/");
            return Route.of(api, method).provenBy(isUsual ? usual : elsewhere);
        };
    }
}
