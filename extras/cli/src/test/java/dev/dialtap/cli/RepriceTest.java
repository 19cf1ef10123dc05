package dev.dialtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.record.CallRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Random calls, priced and written by the module, are written at one set of prices and repriced at another. */
    @Test
    void repricingGivesWhatTheServerWouldHaveLogged() throws IOException {
        Path old = Files.writeString(folder.resolve("old.properties"), "analytics.priceCatalog=builtin");
        Path corrected = Files.writeString(
                folder.resolve("new.properties"),
                "analytics.priceCatalog=builtin\npricing.house.discount=15%\npricing.house.webSearch=0.02");
        Random random = new Random(1);
        List<CallRecord> calls = IntStream.range(0, 300)
                .mapToObj(at -> ServerCalls.random(random, at))
                .toList();

        Tool repriced = Tool.piped(ServerCalls.log(calls, old), "reprice", "--format=csv", "--settings", corrected);
        Tool logged = Tool.piped(ServerCalls.log(calls, corrected), "report", "--format=csv");

        assertThat(repriced.columns("project", "repriced_cost", "repriced_unpriced_calls"))
                .hasSize(calls.size())
                .isEqualTo(logged.columns("project", "cost", "unpriced_calls"));
        assertThat(repriced.columns("difference")).doesNotContain("0");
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
    void aFlagGoesOnlyIfTheLineHasWhatWasMissing(String billing, String expected) throws IOException {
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
