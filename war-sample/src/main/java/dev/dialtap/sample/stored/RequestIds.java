package dev.dialtap.sample.stored;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.dialtap.sample.http.GatewayException;
import dev.dialtap.sample.http.RequestBody;
import dev.dialtap.sample.http.RequestBody.Edit;
import dev.dialtap.sample.http.RequestJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the ids of stored content in a request. Duplicate members and any letter case count, since upstreams differ on which they read. */
final class RequestIds {
    private static final int MOST = 10_000;
    private static final Set<String> RESPONSES = Set.of("previous_response_id", "comparison_response_id");
    private static final Set<String> CONTENT = Set.of(
            "conversation",
            "container",
            "container_id",
            "file_id",
            "file_ids",
            "vector_store_ids",
            "skill_id",
            "approval_request_id",
            "cached_content");
    private static final Set<String> WITH_ID = Set.of("conversation", "container", "prompt", "audio");
    // These members hold the caller's own data or an earlier response's citations, and a vendor looks up no id in them.
    private static final Set<String> INERT = Set.of(
            "metadata",
            "parameters",
            "schema",
            "input_schema",
            "output_schema",
            "input_examples",
            "input",
            "headers",
            "annotations",
            "citations");
    private static final String OUTPUT_OF_CODE = ".messages.content.content.content";

    private final RequestBody body;
    private final JsonParser parser;
    private final List<Named> found = new ArrayList<>();

    /**
     * One occurrence of a stored id in the request.
     *
     * @param removal the edit that removes the id and leaves a working request; null if there is none
     */
    record Named(String id, boolean response, @Nullable Edit removal) {}

    private RequestIds(RequestBody body, JsonParser parser) {
        this.body = body;
        this.parser = parser;
    }

    /** Finds the ids in a body that {@link RequestJson} has accepted. */
    static List<Named> in(RequestBody body) {
        try (JsonParser parser = RequestJson.parser(body)) {
            RequestIds ids = new RequestIds(body, parser);
            parser.nextToken();
            ids.value("", "");
            return ids.found;
        } catch (IOException e) {
            throw GatewayException.badRequest("An id or a type in the request is too long, or is not UTF-8");
        }
    }

    /** Scans one value. In a path, each name follows a dot, and arrays add nothing. */
    private void value(String parentPath, String name) throws IOException {
        String path = name.isEmpty() ? parentPath : parentPath + "." + name;
        switch (parser.currentToken()) {
            case START_ARRAY -> {
                parser.nextToken();
                while (parser.currentToken() != JsonToken.END_ARRAY) {
                    if (path.equals(".input") && parser.currentToken() == JsonToken.START_OBJECT) {
                        item(true);
                    } else {
                        value(parentPath, name);
                        parser.nextToken();
                    }
                }
            }
            case START_OBJECT -> {
                if (path.equals(".input")) {
                    item(false);
                    return;
                }
                while (parser.nextToken() == JsonToken.FIELD_NAME) {
                    member(path, nextName());
                }
            }
            case VALUE_STRING -> string(parentPath, name);
            default -> {}
        }
    }

    private void member(String path, String name) throws IOException {
        // The caller names a prompt's variables, so their names are ignored. Their values may be files, and are
        // scanned.
        if (path.endsWith(".variables")) {
            value(".variable", "value");
        } else if (INERT.contains(name) && !(path.isEmpty() && name.equals("input"))) {
            parser.skipChildren();
        } else {
            // Only a path's last names are tested, so a deep path is cut to keep the work per member constant.
            value(path.length() > 64 ? "." + path.substring(path.length() - 32) : path, name.isEmpty() ? "_" : name);
        }
    }

    private void string(String parentPath, String name) throws IOException {
        boolean response = RESPONSES.contains(name);
        boolean content = CONTENT.contains(name)
                ? !parentPath.equals(OUTPUT_OF_CODE)
                : name.equals("id") && WITH_ID.contains(parentPath.substring(parentPath.lastIndexOf('.') + 1));
        if (!response && !content) {
            return;
        }
        String id = parser.getText();
        // A vendor's built-in skills have plain names and are open to every caller.
        boolean isPublic = name.equals("skill_id") ? !id.startsWith("skill_") : id.equals("auto");
        if (!id.isEmpty() && !isPublic) {
            add(new Named(id, response, null));
        }
    }

    /** Scans one item of a Responses input. In an array, the parser is left at the token after the item. */
    private void item(boolean inArray) throws IOException {
        int start = tokenStart();
        List<String> ids = new ArrayList<>();
        Edit withoutId = null;
        String type = "";
        boolean hasContent = false;
        boolean hasState = false;
        parser.nextToken();
        while (parser.currentToken() == JsonToken.FIELD_NAME) {
            int memberStart = tokenStart();
            String name = nextName();
            boolean string = parser.currentToken() == JsonToken.VALUE_STRING;
            boolean isId = string && name.equals("id");
            if (isId) {
                ids.add(parser.getText());
                requireRoom(ids.size());
            }
            type = string && name.equals("type") ? parser.getText() : type;
            hasContent |=
                    parser.currentToken() != JsonToken.VALUE_NULL && (name.equals("content") || name.equals("call_id"));
            hasState |= string && name.equals("encrypted_content");
            member(".input.item", name);
            boolean last = parser.nextToken() != JsonToken.FIELD_NAME;
            if (isId) {
                withoutId = cut(last ? body.commaBefore(memberStart) : memberStart);
            }
        }
        boolean hasNext = inArray && parser.nextToken() != JsonToken.END_ARRAY;
        Edit removal = switch (type) {
            case "item_reference" -> null;
            // These items only show how an answer came about, so the request still works without them.
            case "reasoning", "web_search_call" -> hasState ? withoutId : hasNext ? cut(start) : null;
            default -> hasContent || hasState ? withoutId : null;
        };
        for (String id : ids) {
            add(new Named(id, false, ids.size() == 1 ? removal : null));
        }
    }

    /** The edit that removes the bytes from {@code start} up to the parser's current token. */
    private Edit cut(int start) {
        return new Edit(start, tokenStart(), "");
    }

    /** Returns the member's name with its case folded, and moves the parser to its value. */
    private String nextName() throws IOException {
        String name = parser.currentName().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
        parser.nextToken();
        return name;
    }

    private int tokenStart() {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    private void add(Named named) {
        found.add(named);
        requireRoom(found.size());
    }

    private static void requireRoom(int ids) {
        if (ids > MOST) {
            throw GatewayException.badRequest("The request has more than " + MOST + " ids of stored content");
        }
    }
}
