package dev.dialtap.it.calls;

import static dev.dialtap.it.support.EntryLog.CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.it.support.Client;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.OtlpReceiver;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The interceptor on plain beans and enterprise beans. */
class BeanCallsIT {
    private final Client client = Probes.client();
    private final EntryLog log = Probes.log();
    private final String chat = UUID.randomUUID().toString();

    @Test
    void beansCalledForARequestAreItsChildren() {
        assertThat(client.post("/agent/plan", "", CHAT, chat).statusCode()).isEqualTo(204);

        Map<Boolean, List<JsonNode>> byDepth =
                log.await(chat, 5).stream().collect(Collectors.partitioningBy(entry -> entry.has("parent_deployment")));
        JsonNode root = byDepth.get(false).get(0);
        assertThat(root.at("/token_usage/total_tokens").asInt()).isZero();
        assertThat(root.at("/token_usage/price").decimalValue()).isEqualByComparingTo("40");
        assertThat(root.get("usage_per_model").findValuesAsText("prompt_tokens"))
                .containsExactlyInAnyOrder("10", "20", "30", "40");
        assertThat(byDepth.get(true)).hasSize(4).allSatisfy(child -> {
            Span span = Probes.OTLP.awaitSpan(child);
            assertThat(child.at("/project/id").asText()).isEqualTo("atlas");
            assertThat(child.at("/execution_path/0").asText()).isEqualTo("planner");
            assertThat(child.at("/trace/core_parent_span_id").asText())
                    .isEqualTo(root.at("/trace/core_span_id").asText())
                    .isEqualTo(OtlpReceiver.hex(span.getParentSpanId()));
            assertThat(span.getName()).isIn("Steps.think", "Steps.thinkLater", "Chores.sweep");
            assertThat(OtlpReceiver.values(span.getAttributesList()))
                    .containsEntry(
                            "gen_ai.usage.input_tokens",
                            child.at("/token_usage/prompt_tokens").asLong());
        });
    }

    @Test
    void aBeansExceptionReachesItsCallerAndOnlyItsClassIsPublished() {
        assertThat(client.get("/agent/fail", CHAT, chat).body()).isEqualTo("canary-message");

        JsonNode child = log.await(chat, 2).get(0);
        Span span = Probes.OTLP.awaitSpan(child);
        assertThat(child.at("/outcome/error_type").asText()).isEqualTo("java.util.ConcurrentModificationException");
        assertThat(child.at("/request/uri").asText()).isEqualTo("bean:dev.dialtap.it.probe.Steps/fail");
        assertThat(span.getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
        assertThat(span.toString() + child).doesNotContain("canary");
    }

    @Test
    void aTimerAndAPlainThreadGetCallsWithNoRequestInScope() {
        client.get("/agent/detached");

        assertThat(log.await(
                        entry -> Set.of(66, 77)
                                .contains(entry.at("/token_usage/prompt_tokens").asInt()),
                        2))
                .allSatisfy(entry -> {
                    assertThat(entry.has("parent_deployment")).isFalse();
                    assertThat(Probes.OTLP.awaitSpan(entry).getName()).isIn("Steps.think", "Chores.ring");
                });
    }
}
