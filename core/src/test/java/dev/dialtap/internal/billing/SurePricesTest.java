package dev.dialtap.internal.billing;

import static dev.dialtap.internal.billing.PricedCalls.CHAT;
import static dev.dialtap.internal.billing.PricedCalls.RESPONSES;
import static dev.dialtap.internal.billing.PricedCalls.answer;
import static dev.dialtap.internal.billing.PricedCalls.assertExact;
import static dev.dialtap.internal.billing.PricedCalls.chat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dialtap.internal.billing.Billing.Unpriced;
import dev.dialtap.internal.call.Call;
import dev.dialtap.internal.protocol.Wire;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.CallSpan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A list price is sure only if the model, its seller and its region are known. All else is flagged, with the best price. */
class SurePricesTest {
    private static final Map<String, String> HOSTS = Map.ofEntries(
            Map.entry("openai", "https://api.openai.com/v1"),
            Map.entry("azure", "https://shop.openai.azure.com/openai/v1"),
            Map.entry("foundry", "https://shop.services.ai.azure.com/models"),
            Map.entry("azure-region", "https://eastus.api.cognitive.microsoft.com/openai/v1"),
            Map.entry("azure-private", "https://shop.privatelink.openai.azure.com/openai/v1"),
            Map.entry("azure-model", "https://shop.eastus2.models.ai.azure.com/v1"),
            Map.entry("azure-gov", "https://shop.openai.azure.us/openai/v1"),
            Map.entry("azure-china", "https://shop.openai.azure.cn/openai/v1"),
            Map.entry("openrouter", "https://openrouter.ai/api/v1"),
            Map.entry("gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
            Map.entry("vertex", "https://aiplatform.googleapis.com/v1/projects/p/locations/global/endpoints/openapi"),
            Map.entry(
                    "london",
                    "https://europe-west2-aiplatform.googleapis.com/v1/projects/p/locations/europe-west2/endpoints/openapi"),
            Map.entry(
                    "vertex-eu",
                    "https://aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu/endpoints/openapi"),
            Map.entry("ohio", "https://us-east5-aiplatform.googleapis.com/v1"),
            Map.entry(
                    "own-vertex",
                    "https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5/endpoints/123"),
            Map.entry("bedrock", "https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1"),
            Map.entry("tokyo", "https://bedrock-runtime.ap-northeast-1.amazonaws.com/openai/v1"),
            Map.entry("mantle", "https://bedrock-mantle.us-east-1.api.aws/anthropic/v1"),
            Map.entry("deepseek", "https://api.deepseek.com"),
            Map.entry("mistral", "https://api.mistral.ai/v1"),
            Map.entry("perplexity", "https://api.perplexity.ai"),
            Map.entry("xai", "https://api.x.ai/v1"),
            Map.entry("mesh", "http://api.deepseek.com:8080"),
            Map.entry("mesh-ohio", "http://us-east5-aiplatform.googleapis.com/v1"),
            Map.entry("mantle-port", "https://bedrock-mantle.us-east-1.api.aws:443/anthropic/v1"),
            Map.entry("proxy", "http://localhost:8000/v1"));

    @ParameterizedTest(name = "{1} at {0}")
    @CsvSource(delimiter = '|', textBlock = """
        openai     | gpt-4.1-2027-03-01                               | 100000 | 10000 | 0.28    |
        openai     | ft:gpt-4o-mini-2024-07-18:acme::Ab12             | 10000  | 1000  | 0.0042  |
        openai     | ft:gpt-4.1-mini-2025-04-14:acme:moderation:Ab12  | 10000  | 1000  |         | UNKNOWN_MODEL
        azure      | review-moderation                                | 10000  | 1000  |         | UNKNOWN_MODEL
        azure      | o4-mini-deep-research                            | 100000 | 10000 | 0.28    |
        gemini     | gemini-3.8-flash-cyber                           | 100000 | 10000 | 0.1125  | UNKNOWN_MODEL
        gemini     | gemini-3.8-flash-tts                             | 100    | 1000  | 0.003825 | UNKNOWN_MODEL
        proxy      | claude-sonnet-4-5-20250929                       | 100000 | 10000 | 0.45    |
        proxy      | claude-sonnet-4-5-distilled                      | 100000 | 10000 | 0.45    | UNKNOWN_MODEL
        proxy      | gpt-4.1                                          | 100000 | 10000 | 0.28    |
        proxy      | gpt-6.2-sol                                      | 100000 | 10000 | 0.3     |
        proxy      | deepseek-v4-pro                                  | 100000 | 10000 | 0.0858  | UNKNOWN_SELLER
        deepseek   | deepseek-v4-pro                                  | 100000 | 10000 | 0.0858  |
        foundry    | DeepSeek-V4-Pro                                  | 100000 | 10000 | 0.23078 | DISPUTED_PRICE
        foundry    | deepseek-v4-flash                                | 100000 | 10000 | any     | UNKNOWN_SELLER
        foundry    | DeepSeek-R1                                      | 100000 | 10000 | any     | DISPUTED_PRICE
        foundry    | DeepSeek-V3.2                                    | 100000 | 10000 | any     | DISPUTED_PRICE
        foundry    | gpt-oss-120b                                     | 100000 | 10000 | 0.021   | DISPUTED_PRICE
        proxy      | deepseek-r1:8b                                   | 100000 | 10000 | any     | UNKNOWN_MODEL
        own-vertex | gemma-4-31b-it                                   | 100000 | 10000 |         | UNKNOWN_SELLER
        vertex     | gemini-3.5-flash                                 | 100000 | 10000 | 0.24    |
        london     | gemini-3.5-flash                                 | 100000 | 10000 | 0.264   |
        vertex-eu  | gemini-3.5-flash                                 | 100000 | 10000 | 0.264   |
        london     | gemini-2.5-flash                                 | 100000 | 10000 | 0.055   |
        ohio       | claude-opus-4-6                                  | 100000 | 10000 | 0.825   |
        mantle     | claude-opus-4-6                                  | 100000 | 10000 | 0.825   |
        bedrock    | us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0 | 10000  | 1000  | 0.054   |
        bedrock    | us.amazon.nova-pro-v1:0                          | 100000 | 10000 | 0.112   |
        bedrock    | eu.amazon.nova-pro-v1:0                          | 100000 | 10000 | 0.1288  | DISPUTED_PRICE
        tokyo      | amazon.nova-pro-v1:0                             | 100000 | 10000 | 0.112   | MISSING_TIER
        bedrock    | us.openai.gpt-5.5                                | 300000 | 1000  | 3.3495  |
        bedrock    | us.openai.gpt-5.4                                | 300000 | 1000  | 1.67475 |
        bedrock    | us.anthropic.claude-sonnet-4-5-20250929-v1:0     | 300000 | 1000  | 2.00475 |
        mistral    | mistral-large-latest                             | 100000 | 10000 | 0.091   | DISPUTED_PRICE
        mistral    | mistral-small-latest                             | 100000 | 10000 | any     | DISPUTED_PRICE
        foundry    | Phi-4                                            | 100000 | 10000 | any     | DISPUTED_PRICE
        azure-gov  | gpt-4o-2024-11-20                                | 100000 | 10000 | 0.35    | MISSING_TIER
        azure-china | gpt-4o-2024-11-20                               | 100000 | 10000 | 0.35    | MISSING_TIER
        vertex     | google/gemini-2.5-flash                          | 100000 | 10000 | 0.055   |
        proxy      | openai/gpt-4.1                                   | 100000 | 10000 | 0.28    |
        proxy      | anthropic/claude-sonnet-4-5                      | 100000 | 10000 | 0.45    |
        proxy      | openai/gpt-oss-120b                              | 100000 | 10000 | any     | UNKNOWN_SELLER
        proxy      | us.anthropic.claude-sonnet-4-5-20250929-v1:0     | 100000 | 10000 | 0.495   |
        openrouter | openai/gpt-4o                                    | 100000 | 10000 | 0.35    |
        openrouter | openai/gpt-oss-120b                              | 100000 | 10000 | any     | UNKNOWN_SELLER
        ohio       | claude-haiku-4-5-20251001                        | 100000 | 10000 | 0.165   |
        vertex     | claude-haiku-4-5-20251001                        | 100000 | 10000 | 0.15    |
        gemini     | gemini-3.1-pro-preview-customtools               | 300000 | 1000  | 1.218   |
        proxy      | claude-sonnet-4-20250514                         | 300000 | 1000  | 1.8225  |
        ohio       | claude-sonnet-4-20250514                         | 300000 | 1000  | 1.8225  |
        bedrock    | us.anthropic.claude-sonnet-4-20250514-v1:0       | 300000 | 1000  | 1.8225  |
        xai        | grok-4-0709                                      | 200000 | 1000  | 1.23    |
        xai        | grok-4-1-fast-reasoning                          | 200000 | 1000  | 0.081   |
        mesh       | deepseek-v4-pro                                  | 100000 | 10000 | 0.0858  |
        mesh-ohio  | claude-opus-4-6                                  | 100000 | 10000 | 0.825   |
        mantle-port | claude-opus-4-6                                 | 100000 | 10000 | 0.825   |
        perplexity | sonar                                            | 1000   | 100   | any     | DISPUTED_PRICE
        """)
    void aCallIsRightOrFlagged(String host, String model, long input, long output, String price, Unpriced flag) {
        Charges charges = call(new PricedCalls(), host, model, chat(model, input, output));

        assertThat(charges.billing().unpriced()).as("%s", charges.billing()).isEqualTo(flag);
        if (price == null) {
            assertThat(charges.ownPrice()).isNull();
        } else if (price.equals("any")) {
            assertThat(charges.ownPrice()).isPositive();
        } else {
            assertThat(charges.ownPrice()).isEqualByComparingTo(price);
        }
    }

    @Test
    void aSettingNamesTheSellerAndTheLineNamesItAndTheRegion() {
        Charges named = call(
                new PricedCalls("pricing.d.catalog=deepseek"), "proxy", "d", chat("deepseek-v4-pro", 100_000, 10_000));

        assertExact(named, "0.0858");
        assertThat(named.billing().seller()).isEqualTo(new Billing.Seller("deepseek", null));
        assertThat(call(new PricedCalls(), "london", "d", chat("gemini-3.5-flash", 1, 1))
                        .billing()
                        .seller())
                .isEqualTo(new Billing.Seller("google", "europe-west2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"azure-region", "azure-private", "azure-model"})
    void recognisesEveryAzureHost(String host) {
        Charges charges = call(
                new PricedCalls("analytics.providers.azure.discount=10%"), host, "d", chat("gpt-4.1", 100_000, 10_000));

        assertExact(charges, "0.252");
    }

    @ParameterizedTest
    @CsvSource({
        "azure, gpt-4, gpt-4, '', UNKNOWN_MODEL",
        "azure, gpt-4, gpt-4, pricing.gpt-4.catalog=azure/gpt-5.1,",
        "azure, gpt-4o-2024-11-20, gpt-4o-2024-11-20, '',",
        "azure, d, gpt-4, '',",
        "openai, gpt-4, gpt-4, '',"
    })
    void flagsADeploymentNameThatAzureEchoesAsTheModel(
            String host, String asked, String model, String setting, Unpriced flag) {
        PricedCalls calls = new PricedCalls(setting);
        Call call = calls.harness.post(RESPONSES, "{\"model\":\"" + asked + "\"}", CallSpan.NONE);
        call.handle().upstreamUri(HOSTS.get(host) + "/responses");

        Charges charges = calls.finish(call, answer(RESPONSES, model, "'input_tokens':9,'output_tokens':1", null))
                .charges();

        assertThat(charges.billing().unpriced()).isEqualTo(flag);
        assertThat(charges.ownPrice()).isPositive();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        gpt-4      | 'content_filters':null,                | false | UNKNOWN_MODEL
        gpt-4      | 'content_filters':[{'blocked':false}], | false | UNKNOWN_MODEL
        gpt-4      | 'content_filters':null,                | true  | UNKNOWN_MODEL
        gpt-4      | 'content_filters':[{'blocked':false}], | true  | UNKNOWN_MODEL
        gpt-4-0613 | 'content_filters':null,                | false |
        gpt-4      | ""                                     | false |
        gpt-4      | ""                                     | true  |
        """)
    void flagsAnAzureDeploymentNameBehindAnUnknownProxy(String model, String filters, boolean stream, Unpriced flag) {
        for (String bodies : List.of("analytics.collectBodies=true", "analytics.collectBodies=false")) {
            Charges charges = respond(new PricedCalls(bodies), model, filters, stream);

            assertThat(charges.billing().unpriced()).as(bodies).isEqualTo(flag);
            assertThat(charges.ownPrice()).isPositive();
        }
    }

    private static Charges respond(PricedCalls calls, String model, String filters, boolean stream) {
        Call call = calls.harness.post(RESPONSES, "{\"model\":\"gpt-4\"}", CallSpan.NONE);
        call.handle().upstreamUri(HOSTS.get("proxy") + "/responses");
        String response = "{" + filters + "'object':'response','status':'completed','model':'" + model
                + "','usage':{'input_tokens':9,'output_tokens':1}}";
        String body = stream ? "data: {'type':'response.completed','response':" + response + "}\n\n" : response;
        return calls.finish(call, body.replace('\'', '"')).charges();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://api.deepseek.community/v1",
                "https://api.deepseek.com.reseller.example/v1",
                "https://api.z.airline.example/v1",
                "https://api.moonshot.example/v1",
                "https://openrouter.ai-proxy.example/v1",
                "https://proxy.example/cache.googleapis.com/v1"
            })
    void aHostThatOnlyResemblesAVendorsIsNoKnownSeller(String url) {
        PricedCalls calls = new PricedCalls();
        Call call = calls.harness.post(CHAT, "{\"model\":\"d\"}", CallSpan.NONE);
        call.handle().upstreamUri(url + "/chat/completions");

        Billing billing =
                calls.finish(call, chat("deepseek-v4-pro", 100, 10)).charges().billing();

        assertThat(billing.seller()).isNull();
        assertThat(billing.unpriced()).isEqualTo(Unpriced.UNKNOWN_SELLER);
    }

    @ParameterizedTest
    @CsvSource({"us.anthropic.claude-sonnet-4-5-20250929-v1:0, 0.495", "us.team.chat, 0.45"})
    void bedrocksIdNamesTheSellerBehindAProxy(String asked, String price) {
        assertExact(
                call(new PricedCalls(), "proxy", asked, chat("claude-sonnet-4-5-20250929", 100_000, 10_000)), price);
    }

    @ParameterizedTest
    @CsvSource({
        "pricing.d.discount=0%, 0.28",
        "pricing.d.request=1, 1.252",
        "pricing.d.webSearch=0.02, 0.252",
        "pricing.d.prompt=0.000001, 0.172"
    })
    void aProvidersDiscountCoversItsListPricesAlone(String setting, String price) {
        PricedCalls calls = new PricedCalls("analytics.providers.openai.discount=10%", setting);

        assertExact(call(calls, "openai", "d", chat("gpt-4.1", 100_000, 10_000)), price);
    }

    @ParameterizedTest
    @CsvSource({
        "openai, gpt-4o, gpt-4o-2024-08-06, 100000, 0.2,",
        "openai, gpt-4o, gpt-4o-2024-05-13, 100000, 0.65,",
        "openai, gpt-4o-2024-08-06, gpt-4o, 100000, 0.35,",
        "openai, gpt-5-codex, gpt-5, 100000, 0.225,",
        "anthropic, claude-sonnet-4-5, claude-sonnet-4-5-20250929, 100000, 0.2,",
        "anthropic, claude-sonnet-4-5, claude-sonnet-4-5, 300000, 0.4, MISSING_TIER"
    })
    void anOverriddenModelKeepsItsBuiltInAliasesAndLongContextThreshold(
            String provider, String id, String model, long input, String price, Unpriced flag, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve("prices.json"),
                Wire.json(
                        "[{'id':'%s','models':[{'id':'%s','match':{'equals':'%s'},'prices':{'input_mtok':1,'output_mtok':10}}]}]"
                                .formatted(provider, id, id)));

        Charges charges = call(
                new PricedCalls("analytics.priceCatalog=builtin," + file), "proxy", "d", chat(model, input, 10_000));

        assertThat(charges.ownPrice()).isEqualByComparingTo(price);
        assertThat(charges.billing().unpriced()).isEqualTo(flag);
    }

    @ParameterizedTest
    @CsvSource({"azure, '', 0.29, MISSING_RATE", "azure, pricing.d.webSearch=0.02, 0.3,", "openai, '', 0.29,"})
    void flagsAWebSearchOnAzure(String host, String setting, String price, Unpriced flag) {
        PricedCalls calls = new PricedCalls(setting);
        Call call = calls.open(RESPONSES);
        call.handle().upstreamUri(HOSTS.get(host) + "/responses");
        String tokens = "'input_tokens':100000,'output_tokens':10000";
        String search = "'output':[{'type':'web_search_call','action':{'type':'search'}}]";

        Charges charges =
                calls.finish(call, answer(RESPONSES, "gpt-4.1", tokens, search)).charges();

        assertThat(charges.ownPrice()).isEqualByComparingTo(price);
        assertThat(charges.billing().unpriced()).isEqualTo(flag);
    }

    @Test
    void azuresRouterBillsTheInputAgain() {
        assertExact(
                call(new PricedCalls(), "azure", "model-router", chat("gpt-5-nano-2025-08-07", 10_000, 1_000)),
                "0.0023");
    }

    @ParameterizedTest
    @CsvSource({"xai, 70000000, 0.007", "foundry, 0, 0.025", "foundry, 70000000, 0.025", "proxy, 0, 0.025"})
    void aStatedCostCountsOnlyFromTheSellerThatBillsIt(String host, long ticks, String price) {
        String usage = "'prompt_tokens':100000,'completion_tokens':10000,'cost_in_usd_ticks':" + ticks;

        assertExact(
                call(new PricedCalls(), host, "d", answer(CHAT, "grok-4-1-fast-non-reasoning", usage, null)), price);
    }

    @Test
    void aCostFromAnUnknownHostIsFlaggedUntilItsSellerIsNamed() {
        String answer = answer(CHAT, "gpt-5", "'prompt_tokens':1000,'completion_tokens':100,'cost':0.5", null);

        Charges unknown = call(new PricedCalls(), "proxy", "d", answer);

        assertThat(unknown.ownPrice()).isEqualByComparingTo("0.5");
        assertThat(unknown.billing().unpriced()).isEqualTo(Unpriced.UNKNOWN_SELLER);
        assertExact(call(new PricedCalls("pricing.d.catalog=openrouter"), "proxy", "d", answer), "0.5");
    }

    @Test
    void cacheReadsWithoutARateAreFlagged() {
        String usage = "'prompt_tokens':10000,'completion_tokens':1000,'prompt_tokens_details':{'cached_tokens':8000}";

        Billing billing = call(
                        new PricedCalls(),
                        "openai",
                        "d",
                        answer(CHAT, "ft:gpt-4o-mini-2024-07-18:acme::Ab12", usage, null))
                .billing();

        assertThat(billing.unpriced()).isEqualTo(Unpriced.MISSING_RATE);
        assertThat(billing.missing()).containsExactly("cache_read");
    }

    @ParameterizedTest
    @CsvSource({"100000, 0.18", "300000, 0.76"})
    void promptAndCompletionMayBeDecisionTrees(long input, String price) {
        String[] trees = Stream.of("prompt 0.000001 0.000002", "completion 0.000008 0.000016")
                .map(rate -> rate.split(" ", -1))
                .flatMap(rate -> Stream.of(
                                "test.field=promptTokens",
                                "test.operator=<=",
                                "test.value=200000",
                                "ifTrue=" + rate[1],
                                "ifFalse=" + rate[2])
                        .map(key -> "pricing.d." + rate[0] + "." + key))
                .toArray(String[]::new);

        assertExact(call(new PricedCalls(trees), "gemini", "d", chat("gemini-2.5-pro", input, 10_000)), price);
    }

    @Test
    void aDeploymentWhoseNameEndsLikeARateKeepsItsName() {
        PricedCalls calls = new PricedCalls("pricing.code_completion.prompt=1", "pricing.code_completion.completion=2");

        assertExact(call(calls, "proxy", "code_completion", chat("house", 1, 1)), "3");
    }

    @ParameterizedTest
    @CsvSource({"2026-10-31T23:59:59Z, 0.28", "2026-11-01T00:00:00Z, 0.2", "2026-12-01T00:00:00Z, 0.3"})
    void ownRatesHoldFromTheirFirstDay(Instant time, String price) {
        PricedCalls calls = new PricedCalls(
                "pricing.d.from.2026-11-01.prompt=0.000001",
                "pricing.d.from.2026-11-01.completion=0.00001",
                "pricing.d.from.2026-12-01.prompt=0.000002");
        calls.harness.setTime(time);

        assertExact(call(calls, "openai", "d", chat("gpt-4.1", 100_000, 10_000)), price);
    }

    @ParameterizedTest
    @CsvSource({"openai, d, 0.252", "azure, d, 0.28", "openai, special, 0.14"})
    void aDiscountCoversAProvidersDeploymentsThatHaveNone(String host, String deployment, String price) {
        PricedCalls calls = new PricedCalls("analytics.providers.OpenAI.discount=10%", "pricing.special.discount=50%");

        assertExact(call(calls, host, deployment, chat("gpt-4.1", 100_000, 10_000)), price);
    }

    @ParameterizedTest
    @CsvSource({
        "analytics.providers.opnai.discount=10%, no such provider",
        "pricing.d.from.01-02-2027.prompt=1, from.2027-02-01"
    })
    void aWrongProviderOrDateIsRefusedWithItsFix(String line, String advice) {
        assertThatThrownBy(TestSettings.properties(line)::read).hasMessageContaining(advice);
    }

    @Test
    void aFileOverTheBuiltInCatalogueKeepsItsMultipliersHostsAndOtherModels(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("prices.json"),
                Wire.json(
                        "[{'id':'google','models':[{'id':'gemini-3.5-flash','match':{'equals':'gemini-3.5-flash'},'prices':{'input_mtok':1,'output_mtok':10}}]}]"));
        PricedCalls calls = new PricedCalls("analytics.priceCatalog=builtin, " + file);

        assertExact(call(calls, "london", "d", chat("gemini-3.5-flash", 100_000, 10_000)), "0.22");
        assertExact(call(calls, "openai", "d", chat("gpt-4.1", 100_000, 10_000)), "0.28");
    }

    @ParameterizedTest
    @ValueSource(strings = {"analytics.priceCatalog=off", "analytics.currency=EUR"})
    void withoutTheDefaultCatalogueACallHasNoPrice(String setting) {
        Charges charges = call(new PricedCalls(setting), "openai", "d", chat("gpt-4.1", 1, 1));

        assertThat(charges.ownPrice()).isNull();
        assertThat(charges.billing().unpriced()).isEqualTo(Unpriced.MISSING_RATE);
    }

    private static Charges call(PricedCalls calls, String host, String asked, String answer) {
        Call call = calls.harness.post(CHAT, "{\"model\":\"" + asked + "\"}", CallSpan.NONE);
        call.handle().upstreamUri(HOSTS.get(host) + "/chat/completions");
        return calls.finish(call, answer).charges();
    }
}
