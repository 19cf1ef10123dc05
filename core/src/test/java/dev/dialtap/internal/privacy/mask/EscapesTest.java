package dev.dialtap.internal.privacy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class EscapesTest {
    private record Piece(String escaped, String meant) {}

    private static final List<Piece> PIECES = List.of(
            new Piece("a", "a"),
            new Piece("seven b", "seven b"),
            new Piece("ü", "ü"),
            new Piece("\\n", "\n"),
            new Piece("\\\\", "\\"),
            new Piece("\\u00fc", "ü"),
            new Piece("\\ud83d\\ude00", "😀"),
            new Piece("\\x", "\\x"));

    @Test
    void everyDecodedPositionMapsBackToTheEscapedText() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            StringBuilder escaped = new StringBuilder("before");
            StringBuilder meant = new StringBuilder();
            Map<Integer, Integer> positions = new TreeMap<>(Map.of(0, escaped.length()));
            for (int left = 1 + random.nextInt(400); left > 0; left--) {
                Piece piece = PIECES.get(random.nextInt(PIECES.size()));
                positions.put(bytes(meant.append(piece.meant())).length, bytes(escaped.append(piece.escaped())).length);
            }
            byte[] bytes = bytes(escaped);

            Escapes.Decoded decoded =
                    Escapes.decode(new Text(bytes, "before".length(), bytes.length), new byte[bytes.length]);

            assertThat(new String(decoded.text.bytes, 0, decoded.text.to, UTF_8))
                    .isEqualTo(meant.toString());
            positions.forEach((position, expected) ->
                    assertThat(decoded.escapedAt(position)).isEqualTo(expected));
        }
    }

    private static byte[] bytes(StringBuilder text) {
        return text.toString().getBytes(UTF_8);
    }
}
