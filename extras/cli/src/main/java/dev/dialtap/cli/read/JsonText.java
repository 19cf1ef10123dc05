package dev.dialtap.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Arrays;

/** Decodes what lies between a JSON string's quotes. */
final class JsonText {
    private JsonText() {}

    static String decode(byte[] bytes, int from, int to) throws DamagedLineException {
        String raw = new String(bytes, from, to - from, UTF_8);
        if (raw.indexOf('\uFFFD') >= 0 && !Arrays.equals(raw.getBytes(UTF_8), Arrays.copyOfRange(bytes, from, to))) {
            throw new DamagedLineException("it has a name that is not UTF-8");
        }
        return raw.indexOf('\\') < 0 ? raw : Escapes.undo(raw);
    }

    /** Apart, so that a log without escaped names never loads the parser. */
    private static final class Escapes {
        private static final JsonFactory JSON = new JsonFactory();

        static String undo(String raw) throws DamagedLineException {
            try (JsonParser json = JSON.createParser('"' + raw + '"')) {
                return json.nextTextValue();
            } catch (IOException e) {
                throw DamagedLineException.notJson();
            }
        }
    }
}
