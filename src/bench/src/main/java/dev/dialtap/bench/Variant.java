package dev.dialtap.bench;

import java.util.Locale;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.StringNode;

/** The applications, and what each must log for a call. */
enum Variant {
    BARE(0),
    LOGBOOK(2),
    DIALTAP(1),
    MASKED(1),
    BODILESS(1),
    /** Passes the call on to {@link #BARE} with the Jakarta REST client. */
    CALLER(0),
    /** The same, with DialTap on that client. */
    OUTBOUND(1);

    private final int linesPerCall;

    Variant(int linesPerCall) {
        this.linesPerCall = linesPerCall;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String path(Load load) {
        return switch (this) {
            case CALLER -> "/bare/v1/relay/" + load.name();
            case OUTBOUND -> "/outbound/v1/relay/" + load.name();
            default -> "/" + label() + "/v1/" + load.name() + "/chat/completions";
        };
    }

    int linesPerCall() {
        return linesPerCall;
    }

    /** Whether a line has the bodies that it should and, for DialTap, its price. */
    Predicate<JsonNode> lineCheck(Load load) {
        if (this == LOGBOOK) {
            // Logbook copies a JSON body into its line as JSON, and any other as a string.
            JsonNode request = JsonMapper.shared().readTree(load.request());
            JsonNode answer = load.streamed()
                    ? StringNode.valueOf(load.answer())
                    : JsonMapper.shared().readTree(load.answer());
            return line -> line.path("body").equals(line.path("type").asString().equals("request") ? request : answer);
        }
        return line -> line.path("token_usage").has("price")
                && isLogged(line.at("/request/body").asString(""), load.request())
                && isLogged(line.at("/response/body").asString(""), load.answer());
    }

    private boolean isLogged(String logged, String sent) {
        return switch (this) {
            case BODILESS -> logged.isEmpty();
            case MASKED -> !logged.contains(Load.ADDRESS) && Math.abs(logged.length() - sent.length()) < 200;
            default -> logged.equals(sent);
        };
    }
}
