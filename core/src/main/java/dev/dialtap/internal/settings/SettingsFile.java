package dev.dialtap.internal.settings;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DIAL's JSON settings file, flattened to dotted keys. */
public final class SettingsFile {
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_DEPTH = 16;
    private static final int MAX_NAME = 256;

    static final JsonFactory JSON = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(MAX_BYTES)
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNameLength(MAX_NAME)
                    .build())
            .build();

    private static final Pattern PLAIN_ITEM = Pattern.compile("[\\w./:@*-]+");

    private final String file;
    private final Map<String, String> properties = new HashMap<>();

    private SettingsFile(String file) {
        this.file = file;
    }

    /** Throws {@link SettingsException} if the file cannot be used. */
    public static Map<String, String> read(String file) {
        return new SettingsFile(file).read();
    }

    private Map<String, String> read() {
        try (InputStream bytes = Files.newInputStream(Path.of(file));
                JsonParser json = JSON.createParser(bytes)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw refuse("It must hold one JSON object, such as {\"analytics\": {\"collectClaims\": true}}.");
            }
            flatten(json, "");
            if (json.nextToken() != null) {
                throw refuse("It goes on after its closing brace" + at(json.currentTokenLocation())
                        + ": merge that into the one object.");
            }
            return Map.copyOf(properties);
        } catch (StreamConstraintsException e) {
            throw refuse("It must stay within " + MAX_BYTES + " bytes, " + MAX_DEPTH + " levels, " + MAX_NAME
                    + " characters a name and 1000 digits a number.");
        } catch (JsonProcessingException e) {
            // Do not pass on the parser's message: it quotes the file, which holds secrets.
            throw refuse("It is not valid UTF-8 JSON" + at(e.getLocation())
                    + ": check the quotes, commas and brackets there, and double each backslash.");
        } catch (NoSuchFileException e) {
            throw refuse("There is no such file: correct the path, which if relative starts at "
                    + Path.of("").toAbsolutePath() + ", or unset the variable.");
        } catch (IOException | InvalidPathException e) {
            throw refuse("It cannot be read (" + PrintableText.of(e.toString())
                    + "): name a file that the server's user may read.");
        }
    }

    private void flatten(JsonParser json, String prefix) throws IOException {
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String key = prefix + json.currentName();
            JsonToken value = json.nextToken();
            if (value == JsonToken.START_OBJECT) {
                flatten(json, key + ".");
            } else if (value != JsonToken.VALUE_NULL
                    && properties.put(key, value == JsonToken.START_ARRAY ? array(json) : json.getText()) != null) {
                throw refuse("It sets " + PrintableText.of(key) + " a second time" + at(json.currentTokenLocation())
                        + ": keep one of them.");
            }
        }
    }

    /** Flattens an array to a comma list, which any user of MicroProfile Config can read, or to JSON if an item needs quoting. */
    private static String array(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        StringJoiner commaList = new StringJoiner(",");
        boolean plain = true;
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            copy.writeStartArray();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                plain &= json.currentToken() == JsonToken.VALUE_STRING
                        && PLAIN_ITEM.matcher(json.getText()).matches();
                commaList.add(json.getText());
                copy.copyCurrentStructure(json);
            }
            copy.writeEndArray();
        }
        return plain && commaList.length() > 0 ? commaList.toString() : text.toString();
    }

    private static String at(@Nullable JsonLocation position) {
        return position == null ? "" : " at line " + position.getLineNr() + ", column " + position.getColumnNr();
    }

    private SettingsException refuse(String advice) {
        return new SettingsException(
                "DialTap cannot use " + SettingLayer.FILE_VARIABLE + "=" + PrintableText.of(file) + ". " + advice);
    }
}
