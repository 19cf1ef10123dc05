package dev.dialtap.internal.log.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.dialtap.internal.protocol.body.Bodies;
import dev.dialtap.internal.record.CallRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A line read back from a log. Changing it leaves every other byte as it was. */
public final class LoggedLine {
    private static final JsonFactory JSON = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.newBoundedPool(8))
            .build();

    // The members that may be removed if a line is too large for a destination. No bill needs them.
    private static final Set<String> DISPENSABLE = Set.of(
            "usage_per_model",
            "execution_path",
            "claims",
            "headers",
            "inline_files",
            "chat",
            "session",
            "user.title",
            "request.uri",
            "response.upstream_uri",
            "billing.items");

    private final byte[] bytes;
    private final List<Uri> uris = new ArrayList<>();
    private final Map<String, Member> dispensable = new LinkedHashMap<>();
    private final List<Member> bodies = new ArrayList<>();
    private final List<Member> goneWhenErased = new ArrayList<>();
    private String traceId = "";
    private String spanId = "";
    private boolean bodiesOmitted;
    private int closingBrace;

    /** The offsets of a member's name, its value and the following token. */
    private record Member(int name, int value, int next) {
        int size() {
            return next - name;
        }
    }

    private record Uri(Member member, String text) {}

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

    /**
     * The line without bodies, and with the reason in {@code bodies_omitted}. If it has no bodies, only its URIs
     * change.
     *
     * @param withoutQuery masks a URI's query values, which may hold a prompt
     */
    public byte[] withoutBodies(Bodies.Omitted reason, boolean leaveEmpty, UnaryOperator<String> withoutQuery) {
        LoggedLine line = withUris(withoutQuery);
        return bodiesOmitted || bodies.isEmpty()
                ? line.bytes
                : line.without(line.bodies, leaveEmpty, markOf(reason.name()));
    }

    /** The line without bodies, query, claims and headers, and with {@code erased} in place of any earlier reason. */
    public byte[] erased(boolean leaveEmpty, UnaryOperator<String> withoutQuery) {
        LoggedLine line = withUris(withoutQuery);
        while (!line.goneWhenErased.isEmpty()) {
            line = line.without(line.goneWhenErased.get(0));
        }
        return line.without(line.bodies, leaveEmpty, markOf("erased"));
    }

    /**
     * Removes the largest members that billing does not need, until the line fits in {@code maxBytes} or none is left.
     * {@code members_omitted} names the removed members.
     */
    public byte[] shrunkTo(int maxBytes) {
        LoggedLine line = this;
        List<String> gone = new ArrayList<>();
        String mark = "";
        while (line.bytes.length + mark.length() > maxBytes && !line.dispensable.isEmpty()) {
            Map.Entry<String, Member> largest = Collections.max(
                    line.dispensable.entrySet(), Map.Entry.comparingByValue(Comparator.comparingInt(Member::size)));
            gone.add(largest.getKey());
            mark = ",\"members_omitted\":[\"" + String.join("\",\"", gone) + "\"]";
            line = line.without(largest.getValue());
        }
        return line.without(List.of(), false, mark);
    }

    private LoggedLine withUris(UnaryOperator<String> change) {
        byte[] changed = bytes;
        // Edits from the last URI to the first, so that earlier offsets stay valid.
        for (int at = uris.size() - 1; at >= 0; at--) {
            Uri uri = uris.get(at);
            String text = change.apply(uri.text());
            if (!text.equals(uri.text())) {
                int closingQuote = endOfValue(uri.member()) - 1;
                ByteArrayOutputStream out = new ByteArrayOutputStream(changed.length);
                out.write(changed, 0, uri.member().value() + 1);
                out.writeBytes(new String(JsonStringEncoder.getInstance().quoteAsString(text)).getBytes(UTF_8));
                out.write(changed, closingQuote, changed.length - closingQuote);
                changed = out.toByteArray();
            }
        }
        return changed == bytes ? this : parse(changed).orElseThrow();
    }

    /** Removes one member and parses again, since adjacent members share a comma. */
    private LoggedLine without(Member member) {
        return parse(without(List.of(member), false, "")).orElseThrow();
    }

    private int endOfValue(Member member) {
        int after = skipSpaceBack(member.next());
        return bytes[after - 1] == ',' ? skipSpaceBack(after - 1) : after;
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
            // Remove one comma with the member: the one before it or, for a first member, the one after it.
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
            String uri = null;
            switch (path) {
                case "trace", "request", "response", "user", "billing" -> {
                    if (isObject) {
                        readObject(path + ".", json);
                    }
                }
                case "trace.trace_id" -> traceId = json.getValueAsString("");
                case "trace.core_span_id" -> spanId = json.getValueAsString("");
                case "request.uri", "response.upstream_uri" ->
                    uri = json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : null;
                case "bodies_omitted" -> bodiesOmitted = true;
                default -> {}
            }
            json.skipChildren();
            token = json.nextToken();
            Member member = new Member(name, value, offset(json));
            if (uri != null) {
                uris.add(new Uri(member, uri));
            }
            if (DISPENSABLE.contains(path)) {
                dispensable.put(path, member);
            }
            if (path.equals("assembled_response") || path.equals("request.body") || path.equals("response.body")) {
                bodies.add(member);
            } else if (path.equals("claims") || path.equals("headers") || path.equals("bodies_omitted")) {
                goneWhenErased.add(member);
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
