package dev.dialtap.sample.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonValue;
import org.junit.jupiter.api.Test;

class JobSummaryTest {
    @Test
    void keepsWhatIsBilledAndTheOutcomeButNoContent() {
        JsonValue state = json("""
                {"id":"r","status":"failed","error":{"code":"server_error"},"instructions":"secret",
                 "usage":{"input_tokens":4},"tool_usage":{"web_search":{"num_requests":1}},
                 "tools":[{"type":"image_generation","model":"painter","description":"secret"}],
                 "output":[{"type":"web_search_call","action":{"type":"search","query":"secret"}},
                           {"type":"mcp_call","output":"secret"},{"type":"message","content":["secret"]}]}""");

        assertThat(JobSummary.of(state)).isEqualTo(json("""
                {"id":"r","status":"failed","error":{"code":"server_error"},
                 "usage":{"input_tokens":4},"tool_usage":{"web_search":{"num_requests":1}},
                 "tools":[{"type":"image_generation","model":"painter"}],
                 "output":[{"type":"web_search_call","action":{"type":"search"}},
                           {"type":"mcp_call","output":null},{"type":"message"}]}"""));
    }

    private static JsonValue json(String text) {
        return JsonText.parse(text).orElseThrow();
    }
}
