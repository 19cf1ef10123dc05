package dev.dialtap.sample.gateway;

import dev.dialtap.api.BackgroundJob;
import dev.dialtap.api.TappedCall;
import dev.dialtap.sample.http.Recent;
import dev.dialtap.sample.http.Refusal;

/** Who made which response, and on which deployment. */
final class Ownership {
    private static final int REMEMBERED = 20_000;

    private final Recent<Made, String> deployments = new Recent<>(REMEMBERED);

    private record Made(String owner, String responseId) {}

    void record(String owner, String responseId, String deployment) {
        deployments.put(new Made(owner, responseId), deployment);
    }

    /** Another caller's response gets the same answer as one that does not exist. */
    String deploymentOf(String owner, String responseId, TappedCall call) {
        String deployment = deployments
                .get(new Made(owner, responseId))
                .or(() -> call.backgroundJob(responseId)
                        .filter(job -> owner.equals(job.owner()))
                        .map(BackgroundJob::deployment))
                .orElseThrow(Refusal::noSuchResponse);
        record(owner, responseId, deployment);
        return deployment;
    }
}
