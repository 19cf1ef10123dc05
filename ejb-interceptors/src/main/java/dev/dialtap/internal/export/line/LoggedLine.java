package dev.dialtap.internal.export.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A line read back from a log. Changing it leaves every other byte as it was. */
public final class LoggedLine {
    private static final JsonFactory JSON = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.newBoundedPool(8))
            .build();

    private final byte[] bytes;
    private final List<Member> bodies = new ArrayList<>();
    private final List<Member> goneWhenErased = new ArrayList<>();
    private String traceId = "";
    private String spanId = "";
    private boolean bodiesOmitted;
    private int closingBrace;

    /** Where a member's name and value begin, and where the token after it does. */
    private record Member(int name, int value, int next) {}

    private LoggedLine(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Empty for a line that is not one JSON object. */
    public static Optional<LoggedLine> parse(byte[] bytes) {
        LoggedLine line = new LoggedLine(bytes);
        try (JsonParser json = JSON.createParser(bytes)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            line.readObject("", json);
            line.closingBrace = offset(json);
            return json.nextToken() == null && line.closingBrace > 0 ? Optional.of(line) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public static String keyOf(CallRecord entry) {
        return entry.trace().traceId() + ":" + entry.trace().spanId();
    }

    public String key() {
        return traceId + ":" + spanId;
    }

    public byte[] json() {
        return bytes;
    }

    /** The line as it would be had its bodies been left out for that reason. One that has none is returned itself. */
    public byte[] withoutBodies(Bodies.Omitted reason, boolean leaveEmpty) {
        return bodiesOmitted || bodies.isEmpty() ? bytes : without(bodies, leaveEmpty, markOf(reason.name()));
    }

    /** The line without bodies, claims and headers, and with {@code erased} in place of any earlier reason. */
    public byte[] erased(boolean leaveEmpty) {
        if (!goneWhenErased.isEmpty()) {
            // One at a time, since neighbours share a comma.
            return parse(without(goneWhenErased.subList(0, 1), false, ""))
                    .orElseThrow()
                    .erased(leaveEmpty);
        }
        return without(bodies, leaveEmpty, markOf("erased"));
    }

    private static String markOf(String reason) {
        return ",\"bodies_omitted\":\"" + reason.toLowerCase(Locale.ROOT) + "\"";
    }

    private byte[] without(List<Member> members, boolean leaveEmpty, String ending) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int copied = 0;
        for (Member member : members) {
            int before = skipSpaceBack(member.name());
            int after = skipSpaceBack(member.next());
            int valueEnd = bytes[after - 1] == ',' ? after - 1 : after;
            // A member goes with one comma: the one before it, or else the one after it.
            boolean first = bytes[before - 1] != ',';
            int from = leaveEmpty ? member.value() : first ? member.name() : before - 1;
            out.write(bytes, copied, Math.max(0, from - copied));
            if (leaveEmpty) {
                out.writeBytes("\"\"".getBytes(UTF_8));
            }
            copied = first && !leaveEmpty ? member.next() : valueEnd;
        }
        out.write(bytes, copied, closingBrace - copied);
        out.writeBytes(ending.getBytes(UTF_8));
        out.write(bytes, closingBrace, bytes.length - closingBrace);
        return out.toByteArray();
    }

    private void readObject(String prefix, JsonParser json) throws IOException {
        for (JsonToken token = json.nextToken(); token == JsonToken.FIELD_NAME; ) {
            String path = prefix + json.currentName();
            int name = offset(json);
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            int value = offset(json);
            switch (path) {
                case "trace", "request", "response" -> {
                    if (isObject) {
                        readObject(path + ".", json);
                    }
                }
                case "trace.trace_id" -> traceId = json.getValueAsString("");
                case "trace.core_span_id" -> spanId = json.getValueAsString("");
                case "bodies_omitted" -> bodiesOmitted = true;
                default -> {}
            }
            json.skipChildren();
            token = json.nextToken();
            if (path.equals("assembled_response") || path.equals("request.body") || path.equals("response.body")) {
                bodies.add(new Member(name, value, offset(json)));
            } else if (path.equals("claims") || path.equals("headers") || path.equals("bodies_omitted")) {
                goneWhenErased.add(new Member(name, value, offset(json)));
            }
        }
    }

    private int skipSpaceBack(int from) {
        int at = from;
        while (Character.isWhitespace(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    private static int offset(JsonParser json) {
        return (int) json.currentTokenLocation().getByteOffset();
    }
}
