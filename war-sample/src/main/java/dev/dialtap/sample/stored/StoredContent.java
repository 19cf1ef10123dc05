package dev.dialtap.sample.stored;

import dev.dialtap.sample.http.ErrorCode;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.LruCache;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.http.RequestJson;
import dev.dialtap.sample.http.Sha256;
import dev.dialtap.sample.http.UpstreamResponse;
import dev.dialtap.sample.settings.ApiKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restricts each caller to its own stored content, since all callers share the gateway's account at a vendor. A server
 * remembers which caller got which id. A stored response also has a hash of its owner in its metadata, which any server
 * can look up.
 */
public final class StoredContent {
    // Each id takes two entries: one for its owner, and one to say that it has an owner.
    private static final int CAPACITY = 100_000;
    private static final String ANYONE = "";
    private static final Duration LOOKUP_TIME = Duration.ofSeconds(30);

    private final LruCache<UUID, Boolean> given = new LruCache<>(CAPACITY);
    private final Map<String, List<String>> grantsByOwner;

    /** Fetches a stored response from the deployment that the request is for. */
    public interface Lookup {
        UpstreamResponse fetch(String responseId) throws IOException;
    }

    public StoredContent(List<ApiKey> keys) {
        grantsByOwner = keys.stream().collect(Collectors.toMap(ApiKey::owner, ApiKey::storedIds));
    }

    /** The edit that marks a response with its owner. Forging a mark only gives another caller access to the forger's response. */
    public static Optional<RequestBody.Edit> mark(RequestJson request, String owner) {
        return request.addMetadata(markOf(owner), "owner");
    }

    /**
     * Throws a {@link GatewayException} if the request needs content that is not its caller's.
     *
     * @return the edits that take out the ids that this server does not know, and that the request can do without
     */
    public List<RequestBody.Edit> check(RequestBody body, String owner, List<String> sharedIds, Lookup upstream) {
        List<String> grants = Stream.concat(sharedIds.stream(), grantsByOwner.getOrDefault(owner, List.of()).stream())
                .toList();
        List<RequestIds.Named> named = RequestIds.in(body).stream()
                .filter(each -> grants.stream().noneMatch(grant -> covers(grant, each.id())))
                .toList();
        // Responses are checked first, since fetching one also shows who owns its items.
        for (RequestIds.Named each : named) {
            if (each.response() && !wasGiven(owner, each.id()) && !isMarkedFor(owner, each.id(), upstream)) {
                throw GatewayException.noSuchResponse();
            }
        }
        List<RequestBody.Edit> edits = new ArrayList<>();
        for (RequestIds.Named each : named) {
            if (each.response() || wasGiven(owner, each.id())) {
                continue;
            }
            if (each.removal() == null || wasGiven(ANYONE, each.id())) {
                throw new GatewayException(
                        ErrorCode.CONTENT_NOT_FOUND,
                        "This server does not know '" + each.id()
                                + "' as yours. Send the content itself, or have the id listed in storedIds");
            }
            edits.add(each.removal());
        }
        return edits;
    }

    /** Wraps the response so that its new ids are recorded as the caller's before the caller receives them. */
    public UpstreamResponse watch(UpstreamResponse response, boolean streamRequested, String owner) throws IOException {
        if (response.status() != 200) {
            return response;
        }
        ResponseIds found = new ResponseIds(response.isEventStream(streamRequested), id -> give(owner, id), name -> {});
        return new UpstreamResponse(response.status(), response.headers(), new UpstreamResponse.Body() {
            @Override
            public byte @Nullable [] next(Duration timeout) throws IOException {
                byte[] chunk = response.body().next(timeout);
                if (chunk != null) {
                    found.read(chunk);
                }
                return chunk;
            }

            @Override
            public void abort() {
                response.close();
            }
        });
    }

    private boolean isMarkedFor(String owner, String responseId, Lookup upstream) {
        // Refuse an id such as "..", which in a URL would lead to another of the upstream's routes.
        if (responseId.chars().allMatch(letter -> letter == '.')) {
            return false;
        }
        Set<String> ids = new HashSet<>();
        Set<String> marks = new HashSet<>();
        try (UpstreamResponse response = upstream.fetch(responseId)) {
            if (response.status() == 429 || response.status() >= 500) {
                throw new IOException("The upstream answered " + response.status());
            }
            if (response.status() == 200) {
                ResponseIds found = new ResponseIds(false, ids::add, marks::add);
                for (byte[] chunk; (chunk = response.body().next(LOOKUP_TIME)) != null; ) {
                    found.read(chunk);
                }
            }
        } catch (IOException e) {
            throw new GatewayException(
                    ErrorCode.OWNER_UNKNOWN, "The upstream cannot say now who made the earlier response; try again");
        }
        boolean marked = ids.contains(responseId) && marks.contains(markOf(owner));
        if (marked) {
            ids.forEach(id -> give(owner, id));
        }
        return marked;
    }

    private void give(String owner, String id) {
        given.put(digest(ANYONE, id), true);
        given.put(digest(owner, id), true);
    }

    private boolean wasGiven(String owner, String id) {
        return given.get(digest(owner, id)).isPresent();
    }

    /** A cache key of fixed size, however long the id is. */
    private static UUID digest(String owner, String id) {
        ByteBuffer hash = ByteBuffer.wrap(Sha256.of(owner.length() + ":" + owner + id));
        return new UUID(hash.getLong(), hash.getLong());
    }

    private static String markOf(String owner) {
        return "dialtap_" + Sha256.hex(owner).substring(0, 32);
    }

    private static boolean covers(String grant, String id) {
        return grant.endsWith("*") ? id.startsWith(grant.substring(0, grant.length() - 1)) : id.equals(grant);
    }
}
