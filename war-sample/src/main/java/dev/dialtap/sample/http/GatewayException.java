package dev.dialtap.sample.http;

import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;

/** An error that the gateway answers itself. Its message is for the client, so it names no upstream and no secret. */
public final class GatewayException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public GatewayException(ErrorCode code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static GatewayException badRequest(String message) {
        return new GatewayException(ErrorCode.INVALID_REQUEST, message);
    }

    public static GatewayException tooLarge(long limit) {
        return new GatewayException(
                ErrorCode.REQUEST_TOO_LARGE, "The request body is larger than the limit of " + limit + " bytes");
    }

    public static GatewayException stopping() {
        return new GatewayException(ErrorCode.GATEWAY_STOPPING, "The gateway is stopping; try again");
    }

    public static GatewayException noSuchResponse() {
        return new GatewayException(ErrorCode.RESPONSE_NOT_FOUND, "You have made no response with this id");
    }

    public ErrorCode code() {
        return code;
    }

    public int status() {
        return code.status();
    }

    /** The error body that the operation's clients parse. */
    public JsonObject json(Operation operation) {
        JsonObjectBuilder error = details(JsonText.object());
        if (operation.isAnthropic()) {
            return JsonText.object()
                    .add("type", "error")
                    .add("error", error.add("type", anthropicType()))
                    .build();
        }
        error.add("type", status() < 500 ? "invalid_request_error" : "server_error");
        return JsonText.object().add("error", error.addNull("param")).build();
    }

    /** The error as the last server-sent event of a stream. Only the Responses API numbers its events. */
    public String event(Operation operation, long sequenceNumber) {
        JsonObject body = json(operation);
        if (operation == Operation.CHAT) {
            return "data: " + body + "\n\n";
        }
        if (!operation.isAnthropic()) {
            // The Responses API defines these members at the top level, but its SDKs throw only if there is a nested
            // "error".
            body = details(JsonText.object().add("type", "error"))
                    .addNull("param")
                    .add("sequence_number", sequenceNumber)
                    .add("error", body.get("error"))
                    .build();
        }
        return "event: error\ndata: " + body + "\n\n";
    }

    private JsonObjectBuilder details(JsonObjectBuilder target) {
        return target.add("message", String.valueOf(getMessage())).add("code", code.text());
    }

    private String anthropicType() {
        return switch (status()) {
            case 401 -> "authentication_error";
            case 403 -> "permission_error";
            case 404 -> "not_found_error";
            case 413 -> "request_too_large";
            case 504 -> "timeout_error";
            default -> status() < 500 ? "invalid_request_error" : "api_error";
        };
    }
}
