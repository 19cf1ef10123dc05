package dev.dialtap.sample.gateway;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps URLs between the gateway and a deployment's endpoint, whose user and query may be credentials. */
record UpstreamUrls(URI endpoint) {
    /** The upstream URL. The endpoint's own query parameters come first and override the caller's. */
    URI of(String path, List<String> callerQuery) {
        return URI.create(endpoint.getScheme() + "://" + endpoint.getRawAuthority() + basePath() + path
                + query(Stream.concat(parameters(endpoint), callerQuery.stream().filter(this::isNotConfigured))));
    }

    /**
     * Rewrites an upstream's {@code Location} for the client: the endpoint's credentials are removed, and a stored
     * response's URL becomes the gateway's route. Empty if it is malformed.
     */
    Optional<String> forClient(URI requested, String location) {
        URI target;
        try {
            target = requested.resolve(location);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
        String origin = hostAndPort(target);
        if (origin == null) {
            return Optional.empty();
        }
        String path = target.getRawPath();
        String query = query(
                parameters(target).filter(parameter -> parameters(endpoint).noneMatch(parameter::equals)));
        // Do not rewrite a redirect to the same path, as from http to https, or the client would loop through the
        // gateway.
        boolean storedResponse = origin.equals(hostAndPort(endpoint))
                && path.startsWith(basePath() + "/responses/")
                && !path.replaceFirst("/$", "").equals(requested.getRawPath());
        return Optional.of(
                storedResponse
                        ? "/openai/v1" + path.substring(basePath().length()) + query
                        : target.getScheme() + "://" + origin + path + query);
    }

    private String basePath() {
        return endpoint.getRawPath().replaceFirst("/+$", "");
    }

    private boolean isNotConfigured(String parameter) {
        return parameters(endpoint).map(UpstreamUrls::name).noneMatch(name(parameter)::equals);
    }

    private static @Nullable String hostAndPort(URI url) {
        return url.getRawAuthority() == null ? null : url.getRawAuthority().replaceFirst(".*@", "");
    }

    private static Stream<String> parameters(URI url) {
        return Stream.ofNullable(url.getRawQuery()).flatMap(query -> Stream.of(query.split("&", -1)));
    }

    private static String query(Stream<String> parameters) {
        String query = parameters.collect(joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    private static String name(String parameter) {
        return parameter.split("=", 2)[0];
    }
}
