package dev.dialtap.internal.pricing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.protocol.Wire;
import dev.dialtap.internal.record.Charges;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our readers and our arithmetic against the prices that genai-prices gives to recorded usage. */
@EnabledIfSystemProperty(
        named = "prices.dir",
        matches = ".+",
        disabledReason = "-Dprices.dir names no folder with genai-prices' usages.json and data.json")
class AgreementTest {
    private static final Instant PRICED_AT = Instant.parse("2025-11-06T12:00:00Z");

    /** An API joins with one line: the data's provider and flavour, a path of ours, and the rows to expect. */
    @ParameterizedTest(name = "{0}/{1}")
    @CsvSource(delimiter = '|', textBlock = """
        anthropic | default    | /v1/messages         | 221 | 5
        openai    | chat       | /v1/chat/completions | 183 | 0
        openai    | responses  | /v1/responses        | 235 | 0
        openai    | embeddings | /v1/embeddings       | 3   | 0
        """)
    void everyNativePairAgreesUnlessItIgnoresIterations(
            String provider, String flavor, String path, int equal, int withIterations) throws IOException {
        Path folder = Path.of(System.getProperty("prices.dir"));
        PricedCalls calls = new PricedCalls(
                "analytics.priceCatalog="
                        + folder.resolve("data.json").toString().replace('\\', '/'),
                "pricing.d.catalog=" + provider);
        calls.harness.setTime(PRICED_AT);
        int agreed = 0;
        int higher = 0;
        List<String> others = new ArrayList<>();

        for (JsonNode row : Wire.parse(Files.readString(folder.resolve("usages.json")))) {
            JsonNode body = row.get("body");
            BigDecimal theirs = priceOf(row, provider, flavor);
            // The embeddings extractor was also tried on chat answers, whose output it ignores.
            if (theirs == null
                    || (flavor.equals("embeddings") && body.get("usage").has("completion_tokens"))) {
                continue;
            }
            Call call = calls.open(path);
            call.handle().deployment("d");
            Charges ours = calls.finish(call, body.toString()).charges();
            int order = ours.ownPrice() == null ? -1 : ours.ownPrice().compareTo(theirs);
            if (order == 0) {
                agreed++;
            } else if (order > 0 && body.at("/usage/iterations").size() > 1) {
                higher++;
            } else {
                others.add(body + " costs " + theirs + ", not " + ours);
            }
        }

        assertThat(others).isEmpty();
        assertThat(List.of(agreed, higher)).containsExactly(equal, withIterations);
    }

    private static BigDecimal priceOf(JsonNode row, String provider, String flavor) {
        for (JsonNode extracted : row.get("extracted")) {
            for (JsonNode pair : extracted.get("extractors")) {
                if (pair.get("provider_id").asText().equals(provider)
                        && pair.get("api_flavor").asText().equals(flavor)
                        && pair.has("input_price")) {
                    return pair.has("total_price")
                            ? new BigDecimal(pair.get("total_price").asText())
                            : new BigDecimal(pair.get("input_price").asText())
                                    .add(new BigDecimal(pair.get("output_price").asText()));
                }
            }
        }
        return null;
    }
}
