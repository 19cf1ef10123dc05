package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.protocol.json.JsonSelector.CONTENT;
import static dev.dialtap.internal.protocol.json.JsonSelector.SKIPPED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.internal.protocol.EventBuffer;
import dev.dialtap.internal.protocol.Framer;
import dev.dialtap.internal.protocol.MetadataBuilder;
import dev.dialtap.internal.protocol.json.JsonObject;
import dev.dialtap.internal.protocol.json.JsonScanner;
import dev.dialtap.internal.protocol.json.JsonSelector;
import dev.dialtap.internal.protocol.json.JsonString;
import dev.dialtap.internal.protocol.json.JsonTreeBuilder;
import java.util.Base64;
import java.util.regex.Pattern;

/**
 * Turns a frame of Amazon's event stream into one JSON object, since the event's name is only in the frame's headers.
 *
 * <ul>
 *   <li>An event becomes <code>{"name":payload}</code>.
 *   <li>A {@code chunk} becomes the model's own event, which it holds in base 64.
 *   <li>An exception or error becomes <code>{"error":{"type":…,"message":…}}</code>.
 * </ul>
 */
final class AmazonPayload {
    /** A chunk normally has a few tokens. One larger than this is skipped. */
    private static final int MAX_CHUNK_BYTES = 256 * 1024;

    private static final Pattern EVENT_NAME = Pattern.compile("[\\w-]{1,128}");
    private static final byte[] CLOSE = {'}'};
    private static final JsonSelector UNWRAPPED = SKIPPED.with(CONTENT, "bytes", "message", "Message");

    private final EventBuffer data;
    private final JsonTreeBuilder tree = new JsonTreeBuilder(UNWRAPPED, MAX_CHUNK_BYTES);
    private final JsonScanner scanner = new JsonScanner(tree);
    private AmazonHeaders headers = AmazonHeaders.NONE;
    private boolean passedOn;

    AmazonPayload(Framer.Listener listener) {
        data = new EventBuffer(listener);
    }

    int heldBytes() {
        return data.heldBytes() + (int) tree.heldBytes();
    }

    void begin(AmazonHeaders frameHeaders) {
        headers = frameHeaders;
        passedOn = !headers.isError()
                && !headers.type().equals("chunk")
                && EVENT_NAME.matcher(headers.type()).matches();
        if (passedOn) {
            byte[] opening = ("{\"" + headers.type() + "\":").getBytes(UTF_8);
            data.add(opening, 0, opening.length);
        }
    }

    void add(byte[] bytes, int from, int to) {
        if (passedOn) {
            data.add(bytes, from, to);
        } else {
            scanner.write(bytes, from, to - from);
        }
    }

    void end() {
        if (passedOn) {
            endWith(CLOSE);
        } else if (headers.isError()) {
            endError();
        } else if (!tree.isCut()) {
            endWith(decoded(tree.root().get("bytes").textOrEmpty()));
        }
        scanner.reset();
        tree.reset();
    }

    private void endError() {
        String inPayload =
                tree.root().get("message").or(tree.root().get("Message")).text();
        JsonObject error = new JsonObject();
        error.put("type", JsonString.escaping(headers.type()));
        String message = MetadataBuilder.latest(headers.errorMessage(), inPayload);
        if (message != null) {
            error.put("message", JsonString.escaping(message));
        }
        JsonObject event = new JsonObject();
        event.put("error", error);
        endWith(event.toString().getBytes(UTF_8));
    }

    private void endWith(byte[] bytes) {
        data.add(bytes, 0, bytes.length);
        data.end(headers.isError());
    }

    private static byte[] decoded(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException notBase64) {
            return new byte[0];
        }
    }
}
