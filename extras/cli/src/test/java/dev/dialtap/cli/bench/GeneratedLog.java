package dev.dialtap.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A seeded log of priced chat calls over a month. A tenth are streams, and one line in 500 comes twice. */
final class GeneratedLog {
    private static final String[] WORDS =
            "the of invoice model Süd \\n \\\"quoted\\\" function return across quarterly a to explain".split(" ", -1);

    @SuppressWarnings("InlineFormatString") // It would bury its arguments.
    private static final String LINE = """
            {"apiType":"DialOpenAI","chat":{"id":""},"session":{"id":"s%d"},"project":{"id":"project-%d"},\
            "user":{"id":"%064x","title":""},"headers":{"Content-Type":"application/json","%s":"1"},\
            "token_usage":{"completion_tokens":%d,"prompt_tokens":%d,"total_tokens":%d,"deployment_price":%s,"price":%s},\
            "deployment":"gpt","model":"gpt-5","response_id":"chatcmpl-1",\
            "billing":{"currency":"USD","source":"catalog","catalog_id":"openai/gpt-5","catalog_date":"2026-10-15","items":[\
            {"kind":"input","quantity":%d,"rate":0.00000125,"amount":%s},{"kind":"output","quantity":%d,"rate":0.00001,"amount":%s}]},\
            "operation_duration_ms":812,"outcome":{"status":"completed"},"assembled_response":"%s",\
            "trace":{"trace_id":"%016x%016x","core_span_id":"%016x"},\
            "request":{"protocol":"HTTP/1.1","method":"POST","uri":"/openai/deployments/gpt/chat/completions","time":"%s","body":"%s"},\
            "response":{"status":"200","body":"%s"}}
            """;

    private final Random random = new Random(1);
    private final int promptBytes;

    private GeneratedLog(int promptBytes) {
        this.promptBytes = promptBytes;
    }

    /** Gives the number of lines. */
    static long write(Path file, long bytes, int promptBytes) throws IOException {
        GeneratedLog log = new GeneratedLog(promptBytes);
        long lines = 0;
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
            byte[] line = {};
            for (long written = 0; written < bytes; written += line.length) {
                line = ++lines % 500 == 0 ? line : log.line().getBytes(UTF_8);
                out.write(line);
            }
        }
        return lines;
    }

    private String line() {
        int input = 1 + random.nextInt(20_000);
        int output = 1 + random.nextInt(1_000);
        BigDecimal inputCost = BigDecimal.valueOf(125L * input, 8);
        BigDecimal outputCost = BigDecimal.valueOf(output, 5);
        String price = inputCost.add(outputCost).toPlainString();
        String text = prose(promptBytes / 4);
        String answer = "{\"id\":\"chatcmpl-1\",\"choices\":[{\"message\":{\"role\":\"assistant\",\"content\":\"" + text
                + "\"}}]}";
        String request = "{\"messages\":[{\"role\":\"user\",\"content\":\"" + prose(promptBytes) + "\"}]}";
        return String.format(
                Locale.ROOT,
                LINE,
                random.nextInt(100_000),
                random.nextInt(40),
                random.nextInt(2_000),
                random.nextBoolean() ? "X-Note" : "x-note",
                output,
                input,
                input + output,
                price,
                price,
                input,
                inputCost.toPlainString(),
                output,
                outputCost.toPlainString(),
                escaped(answer),
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                LocalDateTime.of(2026, 12, 1, 0, 0)
                        .plus(Duration.ofMillis(random.nextLong(31 * 86_400_000L)))
                        .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                escaped(request),
                escaped(random.nextInt(10) == 0 ? stream(text) : answer));
    }

    private static String stream(String text) {
        return Stream.of(text.split(" ", -1))
                .map(word ->
                        "data: {\"id\":\"chatcmpl-1\",\"object\":\"chat.completion.chunk\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\""
                                + word + "\"}}]}\n\n")
                .collect(Collectors.joining());
    }

    private String prose(int meanBytes) {
        StringBuilder text = new StringBuilder();
        for (int length = random.nextInt(2 * meanBytes + 1); text.length() < length; ) {
            text.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
        }
        return text.toString();
    }

    private static String escaped(String body) {
        return body.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
