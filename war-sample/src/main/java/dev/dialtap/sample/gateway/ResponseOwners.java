package dev.dialtap.sample.gateway;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.LruCache;

/** Who made which response, and on which deployment. */
final class ResponseOwners {
    private static final int CAPACITY = 20_000;

    private final LruCache<OwnedResponse, String> deployments = new LruCache<>(CAPACITY);

    private record OwnedResponse(String owner, String responseId) {}

    void record(String owner, String responseId, String deployment) {
        deployments.put(new OwnedResponse(owner, responseId), deployment);
    }

    /** Another caller's response gets the same answer as one that does not exist. */
    String deploymentOf(String owner, String responseId, TappedCall call) {
        String deployment = deployments
                .get(new OwnedResponse(owner, responseId))
                .or(() -> call.backgroundJob(responseId)
                        .filter(job -> owner.equals(job.owner()))
                        .map(BackgroundJob::deployment))
                .orElseThrow(GatewayException::noSuchResponse);
        record(owner, responseId, deployment);
        return deployment;
    }
}
