package dev.dialtap.bench;

import java.util.Locale;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.StringNode;

/** The three applications, and what each must log for a call. */
enum Variant {
    BARE(0),
    LOGBOOK(2),
    DIALTAP(1);

    private final int linesPerCall;

    Variant(int linesPerCall) {
        this.linesPerCall = linesPerCall;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    int linesPerCall() {
        return linesPerCall;
    }

    /** Whether a line has its bodies whole and, for DialTap, its usage. */
    Predicate<JsonNode> lineCheck(Load load) {
        if (this == DIALTAP) {
            return line -> line.at("/request/body").asString("").equals(load.request())
                    && line.at("/response/body").asString("").equals(load.answer())
                    && line.has("assembled_response")
                    && line.has("token_usage");
        }
        // Logbook copies a JSON body into its line as JSON, and any other as a string.
        JsonNode request = JsonMapper.shared().readTree(load.request());
        JsonNode answer = load.streamed()
                ? StringNode.valueOf(load.answer())
                : JsonMapper.shared().readTree(load.answer());
        return line -> line.path("body").equals(line.path("type").asString().equals("request") ? request : answer);
    }
}
