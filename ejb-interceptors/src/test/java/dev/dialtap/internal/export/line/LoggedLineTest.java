package dev.dialtap.internal.export.line;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.body.Bodies;
import dev.dialtap.internal.body.BodyText;
import dev.dialtap.internal.export.SampleEntries;
import dev.dialtap.internal.record.CallRecord;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoggedLineTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLineWithoutBodiesSaysWhatTheWriterWouldHaveSaid(boolean leaveEmpty) {
        Random random = new Random(1);
        List<String> pieces = List.of("\"", "\\", ",", "}", "\"body\":\"", "\n", " ", "€", "😀");
        for (int round = 0; round < 200; round++) {
            String text = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            CallRecord entry =
                    SampleEntries.paid(text).withBodies(new Bodies.Kept(BodyText.of(text), BodyText.of(text), null));
            String reason = ",\"bodies_omitted\":\"retention\"";

            String stripped = strip(EntryJson.of(entry, leaveEmpty), leaveEmpty);

            assertThat(stripped).endsWith(reason + "}");
            assertThat(stripped.replace(reason, ""))
                    .isEqualTo(EntryJson.of(entry.withBodies(Bodies.Omitted.RETENTION), leaveEmpty)
                            .replace(reason, ""));
            assertThat(strip(stripped, leaveEmpty)).isEqualTo(stripped);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"request":{"body":"x"},"price":0.00000010}                     | {"request":{},"price":0.00000010,"bodies_omitted":"retention"}
            { "request" : { "body" : {"a":1} , "uri" : "/" } }              | { "request" : { "uri" : "/" } ,"bodies_omitted":"retention"}
            {"claims":{"request":{"body":"kept"}},"assembled_response":"x"} | {"claims":{"request":{"body":"kept"}},"bodies_omitted":"retention"}
            {"request":{"uri":"/"}}                                         | {"request":{"uri":"/"}}
            """)
    void everyOtherByteStays(String line, String expected) {
        assertThat(strip(line, false)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"claims":{"a":1},"headers":{"b":"2"},"request":{"body":"x","uri":"/"}} | {"request":{"uri":"/"},"bodies_omitted":"erased"}
            {"user":{"id":"u"},"headers":{},"bodies_omitted":"secured","request":{}} | {"user":{"id":"u"},"request":{},"bodies_omitted":"erased"}
            {"tags":{"claims":"kept"},"bodies_omitted":"erased"}                    | {"tags":{"claims":"kept"},"bodies_omitted":"erased"}
            """)
    void erasingTakesClaimsAndHeadersToo(String line, String expected) {
        byte[] erased = LoggedLine.parse(line.getBytes(UTF_8)).orElseThrow().erased(false);

        assertThat(new String(erased, UTF_8)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[1]", "{\"a\":", "{\"a\":1}{", "{\"a\":1} x", "text"})
    void aDamagedLineIsNoEntry(String line) {
        assertThat(LoggedLine.parse(line.getBytes(UTF_8))).isEmpty();
    }

    private static String strip(String line, boolean leaveEmpty) {
        return new String(
                LoggedLine.parse(line.getBytes(UTF_8))
                        .orElseThrow()
                        .withoutBodies(Bodies.Omitted.RETENTION, leaveEmpty),
                UTF_8);
    }
}
