package dev.dialtap.internal.privacy;

import static java.util.Objects.requireNonNullElse;

import dev.dialtap.api.AnalyticsBodyFilter;
import dev.dialtap.internal.privacy.capture.CapturePolicy;
import dev.dialtap.internal.privacy.capture.QueryValues;
import dev.dialtap.internal.privacy.mask.CredentialMembers;
import dev.dialtap.internal.privacy.mask.Masker;
import dev.dialtap.internal.privacy.mask.MaskingLimitException;
import dev.dialtap.internal.privacy.mask.TokenLists;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.Protocols;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.protocol.body.BodyText;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.record.CallRecord;
import dev.dialtap.internal.record.LlmCall;
import dev.dialtap.internal.record.Outcome;
import dev.dialtap.internal.settings.PrivacySettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline's step between pricing and all outputs. It never throws: if masking or a filter fails, the bodies are
 * omitted.
 */
public final class BodyPrivacy {
    private final Set<String> echoingApis;

    private final CapturePolicy capture;
    private final BodySampler sampler;
    private final BodyMasking masking;
    private final List<AnalyticsBodyFilter> filters;
    private final FaultReporter faults;

    public BodyPrivacy(
            CapturePolicy capture,
            Protocols protocols,
            List<AnalyticsBodyFilter> filters,
            Metrics metrics,
            FaultReporter faults) {
        PrivacySettings settings = capture.privacy();
        this.capture = capture;
        this.filters = List.copyOf(filters);
        this.faults = faults;
        sampler = new BodySampler(settings.sampling());
        SensitiveMembers members = protocols.sensitiveMembers();
        masking = new BodyMasking(
                new Masker(settings.maskKinds(), settings.maskPatterns(), members),
                new CredentialMembers(members),
                new TokenLists(members),
                !settings.collectInlineFiles(),
                metrics);
        echoingApis = protocols.all().stream()
                .filter(api -> api.sensitiveMembers().echoed())
                .map(LlmProtocol::name)
                .collect(Collectors.toUnmodifiableSet());
    }

    /**
     * The record in the form that outputs may receive. Masking is {@linkplain Bodies.Deferred deferred} until an output
     * asks for the bodies.
     */
    public CallRecord apply(CallRecord call, boolean jobRunning) {
        Bodies.Omitted reason = omissionForCaller(call);
        if (reason == null) {
            reason = sampler.omission(call, jobRunning);
        }
        if (reason != null) {
            return without(call, reason);
        }
        if (call.bodies() instanceof Bodies.Omitted omitted) {
            return without(call, omitted);
        }
        CallRecord record = masking.masker().isOn() ? call.withUris(this::maskQuery) : call;
        if (!(call.bodies() instanceof Bodies.Kept sent) || sent.size() == 0) {
            return record;
        }
        boolean failed = call.response().outcome().status() == Outcome.Status.FAILED;
        Bodies bodies = guarded(() -> masking.maskCredentials(sent, failed, echoesCredentials(call)));
        if (bodies instanceof Bodies.Kept kept && (masking.masker().isOn() || !filters.isEmpty())) {
            String project = call.identity().project();
            String deployment = requireNonNullElse(call.deployment(), "");
            bodies = new Bodies.Deferred(kept.size(), () -> guarded(() -> filter(kept, project, deployment)));
        }
        // Run the filters now: the span is about to get the query, which must be masked if a filter withholds the
        // bodies.
        if (!filters.isEmpty() && !record.withUris(capture::withHarmlessQuery).equals(record)) {
            bodies = bodies.resolve();
        }
        if (bodies instanceof Bodies.Omitted omitted) {
            return without(record, omitted);
        }
        return bodies == sent ? record : record.withBodies(bodies);
    }

    /**
     * The record for a running job's span, with bodies only if the trace is sampled. The stored job keeps its bodies
     * regardless, in case it fails.
     */
    public CallRecord forSpanOfJob(CallRecord applied) {
        Bodies.Omitted reason = sampler.omission(applied, false);
        return reason == null ? applied : without(applied, reason);
    }

    /**
     * Prepares a fetch whose answer ends a job. It is not sampled or masked here, because the job's own entry does
     * both.
     */
    public CallRecord asAnswerOfJob(CallRecord fetch) {
        Bodies.Omitted reason = omissionForCaller(fetch);
        return reason == null ? fetch : fetch.withBodies(reason);
    }

    private CallRecord without(CallRecord call, Bodies.Omitted reason) {
        return call.withBodies(reason).withUris(this::withoutQuery);
    }

    private String withoutQuery(String uri) {
        String harmless = capture.withHarmlessQuery(uri);
        return masking.masker().isOn() ? maskQuery(harmless) : harmless;
    }

    private Bodies.@Nullable Omitted omissionForCaller(CallRecord call) {
        if (call.identity().secured()) {
            return Bodies.Omitted.SECURED;
        }
        return capture.collectsBodies() ? null : Bodies.Omitted.DISABLED;
    }

    private Bodies filter(Bodies.Kept sent, String project, String deployment) {
        Bodies.Kept kept = sent;
        if (masking.masker().isOn()) {
            kept = masking.maskResponse(kept.requestNotes().filtered() ? kept : masking.maskRequest(kept));
        }
        for (AnalyticsBodyFilter filter : filters) {
            Bodies filtered = new ApplicationFilter(
                            filter, masking.tokenLists(), project, deployment, capture.maxBodyBytes())
                    .applyTo(kept);
            if (!(filtered instanceof Bodies.Kept next)) {
                return filtered;
            }
            kept = next;
        }
        return kept.withRequest(kept.request(), kept.requestNotes().asFiltered());
    }

    private String maskQuery(String uri) {
        return QueryValues.keepInUri(uri, (name, value) -> {
            try {
                return !masking.masker().mask(BodyText.of(value)).hasMatch();
            } catch (MaskingLimitException e) {
                return false;
            }
        });
    }

    private Bodies guarded(Supplier<Bodies> step) {
        try {
            return step.get();
        } catch (MaskingLimitException e) {
            faults.warn("masking", () -> "DialTap leaves out the bodies of a call, since " + e.getMessage());
        } catch (Throwable e) {
            // Catch everything: an application's filter must not kill the thread that writes all entries.
            faults.report("filtering bodies", e);
        }
        return Bodies.Omitted.FILTER_FAILED;
    }

    private boolean echoesCredentials(CallRecord call) {
        LlmCall llm = call.llm();
        return llm != null && echoingApis.contains(llm.api());
    }
}
