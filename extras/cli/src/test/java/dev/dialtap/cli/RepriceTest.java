package dev.dialtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.cli.read.Entry;
import dev.dialtap.cli.read.LogFiles;
import dev.dialtap.cli.read.LogScanner;
import dev.dialtap.cli.read.Progress;
import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.reprice.NewPrices;
import dev.dialtap.cli.reprice.Repricer;
import dev.dialtap.internal.billing.Billing;
import dev.dialtap.internal.billing.Charges;
import dev.dialtap.internal.billing.Pricing;
import dev.dialtap.internal.record.CallRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepriceTest {
    private static final String HOUSE = "pricing.house.prompt=0.00001\npricing.house.completion=0.0001\n";

    private static final List<String> PRICES = List.of("analytics.priceCatalog=builtin", """
        analytics.priceCatalog=builtin
        analytics.freeUsage=harmless
        analytics.providers.google.discount=10%
        pricing.house.discount=15%
        pricing.pinned.catalog=azure
        pricing.rated.prompt=0.000002
        pricing.rated.completion=0.000008
        pricing.rated.webSearch=0.02
        pricing.rated.request=0.001
        pricing.rated.fastMultiplier=3
        pricing.trees.prompt=0.000001
        pricing.trees.completion=0.000002
        pricing.trees.cacheWrite.test.field=ttl
        pricing.trees.cacheWrite.test.operator===
        pricing.trees.cacheWrite.test.value=5m
        pricing.trees.cacheWrite.ifTrue=0.000003
        pricing.trees.cacheWrite.ifFalse=0.000005
        """);

    @TempDir
    Path folder;

    @Test
    void aCorrectedPriceStandsBesideTheLoggedOneAndOtherCallsKeepTheirs() throws IOException {
        Tool run = reprice(
                HOUSE,
                Line.call("a").price("1"),
                Line.call("b"),
                Line.call("c").price("2").text("deployment", "other"));

        assertThat(run.columns(
                        "project",
                        "cost",
                        "unpriced_calls",
                        "repriced_cost",
                        "difference",
                        "repriced_unpriced_calls",
                        "kept_calls"))
                .containsExactly("c 2 0 2 0 0 1", "a 1 0 0.0003 -0.9997 0 0", "b 0 1 0.0003 0.0003 0 0");
        assertThat(run.err()).contains("keep their logged cost: 1");
    }

    @Test
    void aCatalogueGoesByTheModelAndTierThatAnswered() throws IOException {
        Line call = Line.call("a")
                .tokens(1000, 100)
                .text("model", "gpt-5-2025-08-07")
                .text("service_tier", "flex");

        Tool run = Tool.piped(Line.bytes(call), "reprice", "--catalog=builtin", "--format=csv");

        assertThat(run.columns("repriced_cost")).containsExactly("0.001125");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void repricingALineWithTheSamePricesGivesTheSameBill(int prices) throws IOException {
        Path settings = Files.writeString(folder.resolve("same.properties"), PRICES.get(prices));
        NewPrices same = NewPrices.read(settings, null, warning -> {});
        List<Entry> entries = new ArrayList<>();
        new LogScanner(
                        new ByteArrayInputStream(ServerCalls.log(randomCalls(prices, 4_000), settings)),
                        true,
                        new Progress(null, InstantSource.system()))
                .scan(List.of(LogFiles.STANDARD_INPUT), damage -> {}, (file, found) -> entries.addAll(found));

        assertThat(entries).hasSize(4_000);
        for (Entry logged : entries) {
            Call call = new Repricer(same).reprice(logged);

            assertThat(call.kept() && logged.price() != null)
                    .as("a priced line was only copied: %s", logged)
                    .isFalse();
            assertThat(billOf(call.priced())).as("%s", logged).isEqualTo(billOf(logged));
        }
    }

    /** Random calls, priced and written by the module, are written at one set of prices and repriced at another. */
    @ParameterizedTest
    @ValueSource(strings = {"analytics.priceCatalog=off", "analytics.priceCatalog=builtin\npricing.house.discount=40%"})
    void repricingGivesWhatTheServerWouldHaveLogged(String before) throws IOException {
        Path old = Files.writeString(folder.resolve("old.properties"), before);
        Path corrected = Files.writeString(folder.resolve("new.properties"), PRICES.get(1));
        Pricing pricing =
                new Pricing(NewPrices.read(corrected, null, warning -> {}).settings());
        // A call that the new prices have no rate for keeps its logged cost.
        List<CallRecord> calls = randomCalls(2, 2_000).stream()
                .filter(call -> pricing.price(call.priceInput(), call.charges()).ownPrice() != null)
                .toList();

        Tool repriced = Tool.piped(ServerCalls.log(calls, old), "reprice", "--format=csv", "--settings", corrected);
        Tool logged = Tool.piped(ServerCalls.log(calls, corrected), "report", "--format=csv");

        assertThat(repriced.columns("project", "repriced_cost", "repriced_unpriced_calls"))
                .hasSizeGreaterThan(1_500)
                .containsExactlyInAnyOrderElementsOf(logged.columns("project", "cost", "unpriced_calls"));
        assertThat(repriced.err()).doesNotContain("unsure");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            catalog  | pricing.house.discount=50%              | 0.5 0
            settings | pricing.house.discount=50%              | 0.5 0
            settings | pricing.house.discount=0%               | 1 0
            catalog  | analytics.providers.openai.discount=50% | 0.5 0
            settings | analytics.providers.openai.discount=50% | 0.8 1
            catalog  | analytics.providers.azure.discount=50%  | 0.8 1
            catalog  | pricing.other.discount=50%              | 0.8 1
            """)
    void aDiscountAloneReplacesTheLoggedOne(String source, String settings, String expected) throws IOException {
        Line call = Line.call("a")
                .price("0.8")
                .text("model", "gpt-5")
                .text("provider", "openai")
                .json("billing", "{'currency':'USD','source':'" + source + "','discount':0.2,'inputs':{}}");

        assertThat(reprice(settings, call).columns("repriced_cost", "kept_calls"))
                .containsExactly(expected);
    }

    @Test
    void settingsWithoutACatalogueGiveListPricesOnlyToTheDeploymentsThatTheyName() throws IOException {
        Tool run = reprice(
                "pricing.house.discount=50%",
                Line.call("a").tokens(1000, 100).text("model", "gpt-5"),
                Line.call("b").price("2").text("model", "gpt-5").text("deployment", "other"),
                Line.call("c").price("1"));

        assertThat(run.columns("project", "repriced_cost", "kept_calls"))
                .containsExactlyInAnyOrder("a 0.001125 0", "b 2 1", "c 0.5 0");
        assertThat(run.err()).contains("before 2.0.0: 2. Their new cost is unsure");
    }

    @Test
    void aLineKeepsTheSellerThatASettingNamed() throws IOException {
        Line call = Line.call("a")
                .text("api", "openai_chat_completions")
                .text("provider", "deepseek")
                .text("model", "deepseek-v4-pro")
                .json("billing", "{'currency':'USD','inputs':{'counts':{'input':10,'output':2}}}");

        assertThat(reprice("analytics.priceCatalog=builtin", call).columns("repriced_unpriced_calls", "kept_calls"))
                .containsExactly("0 0");
    }

    @ParameterizedTest
    @CsvSource({"true, 0 0", "false, 0.00225 0"})
    void aSettingSettlesUsageThatMayBeRelayed(boolean relays, String expected) throws IOException {
        Line call = Line.call("a")
                .price("0.00225")
                .text("api", "openai_chat_completions")
                .text("model", "gpt-5")
                .json("relay", "{'usage':'maybe_children'}")
                .json(
                        "billing",
                        "{'currency':'USD','unpriced':'maybe_relayed','inputs':{'counts':{'input':1000,'output':100}}}");

        assertThat(reprice("pricing.house.relays=" + relays, call).columns("repriced_cost", "repriced_unpriced_calls"))
                .containsExactly(expected);
    }

    /** The gateway's rates paid for the tokens of a model that had no price. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            house | 00000000000000aa | 10 | 0 0   | 0.0003 0
            house | 00000000000000aa | 30 | 2 1   | 0.0003 0
            house | 00000000000000bb | 10 | 2 1   | 0.0003 0
            other | 00000000000000aa | 10 | 2 0   | 0 1
            other | 00000000000000bb | 10 | 2 0   | 0 1
            """)
    void tokensThatGainAPriceAreNotAlsoBilledAtTheGatewayThatRelayedThem(
            String deployment, String parent, int relayed, String ofGateway, String ofModel) throws IOException {
        String tree = "c".repeat(32);
        Line gateway = Line.call("gateway")
                .price("2")
                .text("deployment", "gateway")
                .text("trace/trace_id", tree)
                .text("trace/core_span_id", "00000000000000aa")
                .json("relay", "{'usage':'shared','unpriced_below':{'input':" + relayed + ",'output':2}}")
                .json("billing", "{'currency':'USD','source':'settings','inputs':{}}");
        Line model = Line.call("model")
                .text("deployment", deployment)
                .text("api", "openai_chat_completions")
                .text("trace/trace_id", tree)
                .text("trace/core_parent_span_id", parent)
                .json(
                        "billing",
                        "{'currency':'USD','unpriced':'unknown_model','inputs':{'counts':{'input':10,'output':2}}}");

        for (Tool run : List.of(reprice(HOUSE, model, model, gateway), reprice(HOUSE, gateway, model))) {
            assertThat(run.columns("project", "repriced_cost", "repriced_unpriced_calls"))
                    .containsExactlyInAnyOrder("gateway " + ofGateway, "model " + ofModel);
        }
    }

    @Test
    void aCatalogueCanLieOverTheBuiltInOne() throws IOException {
        Path file = Files.writeString(
                folder.resolve("own.json"),
                "[{'id':'openai','models':[{'id':'m','match':{'equals':'m'},'prices':{'input_mtok':1,'output_mtok':10}}]}]"
                        .replace('\'', '"'));
        byte[] log = Line.bytes(
                Line.call("a").tokens(1000, 100).text("model", "gpt-5"),
                Line.call("b").tokens(1000, 100).text("model", "m"));

        Tool run = Tool.piped(log, "reprice", "--catalog=builtin," + file, "--format=csv");

        assertThat(run.columns("project", "repriced_cost")).containsExactlyInAnyOrder("a 0.00225", "b 0.002");
    }

    private static String billOf(Entry entry) {
        Billing billing = entry.billing();
        List<String> items = billing.items().stream()
                .map(item ->
                        item.kind() + item.step() + item.model() + item.quantity() + " at " + Charges.tidy(item.rate()))
                .toList();
        return Arrays.asList(
                        entry.price(),
                        billing.source(),
                        billing.catalogId(),
                        billing.unpriced(),
                        billing.missing(),
                        items)
                .toString();
    }

    private static List<CallRecord> randomCalls(long seed, int count) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(at -> ServerCalls.random(random, at))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'unpriced':'unknown_model','missing':['m']                         | 0.0003 0
            'unpriced':'missing_rate','missing':['output']                     | 0.0003 0
            'unpriced':'missing_tier','missing':['speed=fast']                 | 0.0006 0
            'unpriced':'missing_rate','missing':['web_search']                 | 0.0003 1
            'unpriced':'unknown_model','missing':['an-advisor']                | 0.0003 1
            'unpriced':'broken_stream'                                         | 0.0003 1
            'source':'shared'                                                  | 0 0
            """)
    void anOlderLineLosesItsFlagOnlyIfItHasWhatWasMissing(String billing, String expected) throws IOException {
        Line call = Line.call("a").text("model", "m").json("billing", "{'currency':'USD'," + billing + "}");

        Tool run = reprice(HOUSE + "pricing.house.fastMultiplier=2", call);

        assertThat(run.columns("repriced_cost", "repriced_unpriced_calls")).containsExactly(expected);
    }

    @Test
    void aCallWhoseUnitsAreNotOnItsLineIsNotMadeFree() throws IOException {
        Line audio = Line.call("a").tokens(0, 0).json("billing", "{'currency':'USD','unpriced':'unknown_model'}");

        assertThat(reprice(HOUSE, audio).columns("repriced_unpriced_calls", "kept_calls"))
                .containsExactly("1 1");
    }

    @Test
    void relayedUsageIsNotPricedAgain() throws IOException {
        Line parent = Line.call("a")
                .text("model", "gpt-5")
                .text("deployment", "agent")
                .json("usage_per_model", "[{'model':'house','prompt_tokens':10,'completion_tokens':2}]");

        Tool run = reprice(HOUSE + "analytics.priceCatalog=builtin", parent, Line.call("a"));

        assertThat(run.columns("repriced_cost", "kept_calls")).containsExactly("0.0003 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFpricing.house.prompt = 0.00001 \r\npricing.house.completion: 0.0001\r\n",
                "PRICING_HOUSE_PROMPT=0.00001\nPRICING_HOUSE_COMPLETION=0.0001\nDEPLOYMENTSTATS_REDISURI=${UNSET}",
                "{\"pricing\":{\"house\":{\"unit\":\"token\",\"prompt\":\"0.00001\",\"completion\":\"0.0001\"}}}"
            })
    void settingsAreReadAsTheServerReadsThem(String settings) throws IOException {
        assertThat(reprice(settings, Line.call("a")).columns("repriced_cost")).containsExactly("0.0003");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pricing.house.prompt=cheap       | 2 | pricing.house.prompt
            analytics.collectBodies=false    | 2 | sets no price
            analytics.priceCatalog=none.json | 2 | none.json
            {"pricing":                      | 2 | --settings
            pricing.house.promt=0.00001      | 0 | nearest known one is pricing.house.prompt
            """)
    void badSettingsAreNamed(String settings, int exit, String message) throws IOException {
        Tool run = reprice(settings, Line.call("a"));

        assertThat(run.err()).contains(message);
        assertThat(run.exit()).isEqualTo(exit);
    }

    private Tool reprice(String settings, Object... lines) throws IOException {
        Path file = Files.writeString(folder.resolve("prices"), settings);
        return Tool.piped(Line.bytes(lines), "reprice", "--settings", file, "--format=csv");
    }

    @Test
    void aMissingCatalogueIsNamedByItsOption() {
        Tool run = Tool.run("reprice", "--catalog", folder.resolve("none.json"));

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains("(from --catalog)", "There is no file");
    }
}
