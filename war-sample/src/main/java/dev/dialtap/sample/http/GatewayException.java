package dev.dialtap.sample.http;

/** An error that the gateway answers itself. Its message is for the client, so it names no upstream and no secret. */
public final class GatewayException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;

    public GatewayException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    public static GatewayException badRequest(String message) {
        return new GatewayException(400, "invalid_request", message);
    }

    public static GatewayException tooLarge(long limit) {
        return new GatewayException(
                413, "request_too_large", "The request body is larger than the limit of " + limit + " bytes");
    }

    public static GatewayException noSuchResponse() {
        return new GatewayException(404, "response_not_found", "You have made no response with this id");
    }

    public int status() {
        return status;
    }

    /** The error in the shape that the API's clients parse. */
    public String json(Api api) {
        String message = JsonText.quote(String.valueOf(getMessage()));
        if (api == Api.MESSAGES) {
            return """
                    {"type":"error","error":{"type":"%s","message":%s}}""".formatted(anthropicType(), message);
        }
        return """
                {"error":{"message":%s,"type":"%s","param":null,"code":"%s"}}""".formatted(message, status < 500 ? "invalid_request_error" : "server_error", code);
    }

    private String anthropicType() {
        return switch (status) {
            case 401 -> "authentication_error";
            case 403 -> "permission_error";
            case 404 -> "not_found_error";
            case 413 -> "request_too_large";
            case 504 -> "timeout_error";
            default -> status < 500 ? "invalid_request_error" : "api_error";
        };
    }
}
