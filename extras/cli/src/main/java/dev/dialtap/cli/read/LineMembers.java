package dev.dialtap.cli.read;

import static java.time.ZoneOffset.UTC;

import com.ethlo.time.DateTime;
import com.ethlo.time.ITU;
import com.ethlo.time.TimezoneOffset;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.privacy.capture.QueryValues;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The members that the tool reads from a line of any DialTap release or of DIAL. Jackson sets the fields by their names. */
final class LineMembers {

    Id project = new Id();
    Id user = new Id();
    Id endUser = new Id();
    Id session = new Id();
    Map<String, String> tags = Map.of();
    String application = "";
    String server = "";
    String deployment = "";
    String model = "";
    String responseId = "";
    String vendorProject = "";
    String api = "";
    String provider = "";
    String requestModel = "";
    String speed = "";
    String serviceTier = "";
    String bodiesOmitted = "";
    boolean usagePartial;
    long operationDurationMs;
    List<Usage> usagePerModel = List.of();
    Outcome outcome = new Outcome();
    Trace trace = new Trace();
    Request request = new Request();
    Response response = new Response();

    @Nullable
    Object usageInvalid;

    @Nullable
    Usage tokenUsage;

    @Nullable
    BillingMember billing;

    BillingMember.@Nullable Relay relay;

    static final class Id {
        String id = "";
    }

    static final class Outcome {
        String status = "";
        String errorType = "";
    }

    static final class Trace {
        String traceId = "";
        String coreSpanId = "";
        String coreParentSpanId = "";
        String rootTraceId = "";
    }

    static final class Request {
        String method = "";
        String uri = "";
        String time = "";
    }

    static final class Response {
        String upstreamUri = "";
    }

    /** {@code token_usage}, or an element of {@code usage_per_model}. */
    static final class Usage {
        String model = "";
        long promptTokens;
        long completionTokens;
        Details promptTokensDetails = new Details();
        Details completionTokensDetails = new Details();

        @Nullable
        BigDecimal deploymentPrice;

        Tokens tokens() {
            return new Tokens(
                    promptTokens,
                    promptTokensDetails.cachedTokens,
                    promptTokensDetails.cacheWriteTokens,
                    completionTokens,
                    completionTokensDetails.reasoningTokens);
        }
    }

    static final class Details {
        long cachedTokens;
        long cacheWriteTokens;
        long reasoningTokens;
    }

    /** The line's checksum and length identify an entry that has no ids. */
    Entry toEntry(long checksum, long length) throws DamagedLineException {
        Instant time = arrival();
        EntryId id = EntryId.of(trace.traceId, trace.coreSpanId);
        String tree = trace.rootTraceId.isEmpty() ? trace.traceId : trace.rootTraceId;
        // An entry whose URIs still have a sensitive query is not fully erased. An earlier release's erase kept the
        // query.
        boolean erased = bodiesOmitted.equals("erased") && isHarmless(request.uri) && isHarmless(response.upstreamUri);
        return new Entry(
                new Entry.Origin(
                        id != null ? id : new EntryId(time.hashCode(), checksum, length),
                        trace.traceId,
                        new Entry.Lineage(tree, trace.coreSpanId, trace.coreParentSpanId),
                        time,
                        application,
                        server),
                new Entry.Owner(project.id, user.id, endUser.id, session.id, new TreeMap<>(tags)),
                new Entry.Answer(
                        deployment, model, responseId, vendorProject, time.plusMillis(operationDurationMs), erased),
                new Entry.Exchange(
                        request.method,
                        request.uri,
                        response.upstreamUri,
                        serviceTier,
                        outcome.errorType,
                        outcome.status.equals("failed")),
                spend(),
                new Entry.Terms(
                        api,
                        provider,
                        requestModel,
                        speed,
                        relay == null ? null : relay.toRelayed(),
                        billing == null ? null : billing.toInputs()));
    }

    private Entry.Spend spend() {
        return new Entry.Spend(
                tokenUsage == null ? null : tokenUsage.tokens(),
                tokenUsage == null ? null : tokenUsage.deploymentPrice,
                billing == null ? null : billing.toBilling(),
                usagePerModel.stream()
                        .map(usage -> new Charges.ModelUsage(
                                usage.model, usage.tokens().toCounts()))
                        .toList(),
                usagePartial,
                usageInvalid != null);
    }

    private Instant arrival() throws DamagedLineException {
        try {
            // Parse with ITU, because the JDK's DateTimeFormatter would take a tenth of a report's time.
            DateTime time = ITU.parseLenient(request.time);
            return time.toLocalDatetime()
                    .toInstant(
                            time.getOffset().map(TimezoneOffset::toZoneOffset).orElse(UTC));
        } catch (DateTimeException e) {
            throw new DamagedLineException(
                    request.time.isEmpty()
                            ? "it is JSON, but no entry: it has no request.time"
                            : "its request.time is no time");
        }
    }

    private static boolean isHarmless(String uri) {
        return QueryValues.keepHarmlessByDefault(uri).equals(uri);
    }
}
