package dev.dialtap.sample.gateway;

import dev.dialtap.sample.http.JsonText;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.Set;

/** What a stored response says about its bill and its outcome, without its content. */
final class JobSummary {
    private static final Set<String> WHOLE = Set.of(
            "id",
            "object",
            "type",
            "model",
            "status",
            "service_tier",
            "usage",
            "tool_usage",
            "error",
            "incomplete_details");
    // These members are kept without their content. Hosted tools are billed by the types of the output's items, and by
    // the model that a tool names.
    private static final Set<String> SUMMARIZED = Set.of("output", "action", "tools");

    private JobSummary() {}

    static JsonValue of(JsonValue value) {
        if (value instanceof JsonArray items) {
            JsonArrayBuilder summary = JsonText.array();
            items.forEach(item -> summary.add(of(item)));
            return summary.build();
        }
        if (!(value instanceof JsonObject members)) {
            return JsonValue.NULL;
        }
        JsonObjectBuilder summary = JsonText.object();
        members.forEach((name, member) -> {
            if (WHOLE.contains(name)) {
                summary.add(name, member);
            } else if (SUMMARIZED.contains(name)) {
                summary.add(name, of(member));
            }
        });
        return summary.build();
    }
}
