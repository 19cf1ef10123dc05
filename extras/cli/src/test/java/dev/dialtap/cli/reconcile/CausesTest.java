package dev.dialtap.cli.reconcile;

import static dev.dialtap.cli.reconcile.Books.GPT;
import static dev.dialtap.cli.reconcile.Books.OPENAI_COSTS;
import static dev.dialtap.cli.reconcile.Books.OPENAI_USAGE;
import static dev.dialtap.cli.reconcile.Books.cost;
import static dev.dialtap.cli.reconcile.Books.usage;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dialtap.cli.Line;
import dev.dialtap.cli.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CausesTest {
    private Books books;

    @BeforeEach
    void openBooks(@TempDir Path folder) {
        books = new Books(folder);
    }

    @Test
    void takesOnlyTheVendorsCallsOfTheFilesPeriod() throws IOException {
        books.gpt(1);
        books.gpt(2);
        books.gpt(3);
        books.gpt(2).text("provider", "azure");
        books.gpt(2)
                .without("provider")
                .text("billing/catalog_id", "openai/gpt-oss")
                .text("billing/unpriced", "unknown_seller");
        books.gpt(2).text("billing/source", "children");
        books.gpt(2).text("relay/usage", "children");
        books.gpt(2).without("billing").without("token_usage").text("response/status", "429");
        books.file(OPENAI_USAGE, usage(2, 1, 400_000, 50_000))
                .file(
                        OPENAI_COSTS,
                        cost(2, GPT + ", input", "0.1"),
                        cost(2, GPT + ", output", "0.1"),
                        cost(2, GPT + ", cached input", "0E-6176"));

        Tool run = books.csv();

        assertThat(run.columns("kind", "log_quantity", "vendor_quantity", "log_cost", "vendor_cost", "cause"))
                .containsExactly(
                        "requests 1 1   equal",
                        "input 400000 400000 0.1 0.1 equal",
                        "cache_read 0  0 0 equal",
                        "output 50000 50000 0.1 0.1 equal");
        assertThat(run.exit()).isZero();
        assertThat(run.err()).isEmpty();
    }

    @Test
    void findsALineOfDialByItsUpstream() throws IOException {
        books.gpt(1)
                .without("billing")
                .without("provider")
                .without("model")
                .without("api")
                .text("deployment", "gpt-5-mini")
                .text("response/upstream_uri", "https://api.openai.com/v1/chat/completions?a=b");
        books.file(OPENAI_USAGE, usage(1, 1, 400_000, 50_000))
                .file(OPENAI_COSTS, cost(1, GPT + ", input", "0.1"), cost(1, GPT + ", output", "0.1"));

        assertThat(books.gaps()).isEmpty();
        assertThat(books.csv().columns("model", "kind", "log_cost")).contains(GPT + " all 0.2");
    }

    @Test
    void moreRequestsAreUnseenCallsAndFewerAreNotBilled() throws IOException {
        books.gpt(1);
        books.gpt(5);
        books.file(OPENAI_USAGE, usage(1, 3, 400_000, 62_000), Books.day(5) + ",,,,,");

        assertThat(books.gaps())
                .containsExactly(
                        "01 requests unseen_calls",
                        "01 output unseen_calls",
                        "05 requests not_billed",
                        "05 input not_billed",
                        "05 output not_billed");
    }

    @Test
    void equalRequestsWithMoreTokensAreFlaggedCallsIfThereAreAny() throws IOException {
        books.gpt(1);
        books.call("openai", "", 1).text("request_model", "gpt-5-mini").text("billing/unpriced", "broken_stream");
        books.gpt(4).text("billing/unpriced", "missing_tier");
        books.file(OPENAI_USAGE, usage(1, 2, 400_000, 62_000), usage(4, 1, 400_001, 50_000));

        assertThat(books.gaps()).containsExactly("01 output flagged_calls", "04 input other_count");
        assertThat(books.run().out()).contains("1 broken_stream");
    }

    @Test
    void oppositeGapsOnNeighbouringDaysAreMidnight() throws IOException {
        books.gpt(1);
        books.gpt(1).text("request/time", "2026-12-01T23:59:59.9");
        books.file(OPENAI_USAGE, usage(1, 1, 400_000, 50_000), usage(2, 1, 400_000, 50_000));

        assertThat(books.gaps()).hasSize(6).allMatch(gap -> gap.endsWith("midnight"));
    }

    @Test
    void aCallThatEndsOnTheFirstDayIsMidnightByCostAlone() throws IOException {
        books.gpt(1).text("request/time", "2026-11-30T23:59:58").json("operation_duration_ms", "5000");
        books.file(OPENAI_COSTS, cost(1, GPT + ", input", "0.1"), cost(1, GPT + ", output", "0.1"));

        assertThat(books.gaps()).containsExactly("01 input midnight", "01 output midnight");
    }

    @Test
    void aCostWithoutQuantitiesDoesNotClaimARate() throws IOException {
        books.gpt(1);
        books.file(
                OPENAI_COSTS,
                cost(1, GPT + ", input", "0.15"),
                cost(1, "o3, output", "2"),
                cost(1, "vector store storage", "0.3"));

        assertThat(books.gaps())
                .containsExactly(
                        "01 input calls_or_rate",
                        "01 output not_billed",
                        "01 output unseen_calls",
                        "01 other no_model");
        assertThat(books.run().out()).contains("If the log has every token, the rate is 0.000000375.");
    }

    @Test
    void theImpliedSettingsMakeRepriceAgreeWithTheVendor() throws IOException {
        for (int day = 1; day <= 3; day++) {
            books.call(
                            "openai",
                            GPT,
                            day,
                            "input 400000 0.00000025",
                            "cache_read 1000000 0.000000025",
                            "output 50000 0.000002")
                    .text("deployment", "my chat:1");
        }
        List<String> usage = new ArrayList<>(List.of(OPENAI_USAGE));
        List<String> costs = new ArrayList<>(List.of(OPENAI_COSTS));
        for (int day = 1; day <= 3; day++) {
            usage.add(Books.day(day) + "proj_a,1," + GPT + ",1400000,50000,1000000");
            costs.add(cost(day, GPT + ", input", "0.12"));
            costs.add(cost(day, GPT + ", cached input", "0.025"));
            costs.add(cost(day, GPT + ", output", day == 1 ? "0.1" : "0.075"));
        }
        books.file(usage.toArray(String[]::new)).file(costs.toArray(String[]::new));

        JsonNode result = Line.JSON.readTree(books.run("--format=json").out());
        List<String> settings = result.path("settings").findValuesAsText("setting");

        assertThat(settings)
                .containsExactly(
                        "pricing.my\\ chat\\:1.cacheRead=0.000000025",
                        "pricing.my\\ chat\\:1.from.2026-12-02.completion=0.0000015",
                        "pricing.my\\ chat\\:1.prompt=0.0000003");
        assertThat(result.at("/causes/0/cause").asText()).isEqualTo("other_rate");
        Tool repriced = Tool.run(
                "reprice", "--format=csv", "--settings", books.write(settings.toArray(String[]::new)), books.log());
        assertThat(repriced.columns("repriced_cost"))
                .containsExactly(result.at("/total/vendor_cost").asText());
    }

    @Test
    void suggestsTheVendorsRateAsASettingForAnUnknownModel() throws IOException {
        books.call("openai", GPT, 1, "input 400000").text("billing/unpriced", "unknown_model");
        books.file(OPENAI_USAGE, usage(1, 1, 400_000, 0)).file(OPENAI_COSTS, cost(1, GPT + ", input", "0.1"));

        assertThat(books.csv().columns("cause", "setting")).startsWith("flagged_calls pricing.chat.prompt=0.00000025");
    }

    @Test
    void noSettingIsOfferedThatWouldMispriceOtherCalls() throws IOException {
        books.call("openai", GPT, 1, "input 400000 0.00000025")
                .text("service_tier", "flex")
                .text("deployment", "flex");
        books.call("openai", "o3", 1, "input 1000 0.000002");
        books.call("openai", "o4", 1, "input 1000 0.000002");
        books.file(
                OPENAI_COSTS + ",quantity,quantity_unit",
                cost(1, GPT + ", input", "0.05") + ",400,1000_tokens",
                cost(1, "o3, input", "0.003") + ",1000,tokens",
                cost(1, "o4, input", "0.002") + ",1000,tokens");

        assertThat(books.csv().columns("cause", "implied_rate", "setting"))
                .containsExactly("other_rate 0.000000125 ", "other_rate 0.000003 ", "equal  ");
    }

    @Test
    void aDamagedLogDoesNotCountAsAgreeing() throws IOException {
        Path usage = books.write(OPENAI_USAGE, usage(1, 1, 400_000, 50_000));
        Line call = books.gpt(1);

        assertThat(Tool.piped(Line.bytes(call, call), "reconcile", "--vendor-file", usage)
                        .exit())
                .isZero();
        assertThat(Tool.piped(Line.bytes(call, "{\"api"), "reconcile", "--vendor-file", usage)
                        .exit())
                .isEqualTo(3);
    }

    @Test
    void usageIsComparedInALogOfSeveralCurrencies() throws IOException {
        books.gpt(1);
        books.gpt(1).text("billing/currency", "EUR");

        Tool run = books.file(OPENAI_USAGE, usage(1, 2, 800_000, 100_000)).csv();

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(run.columns("kind", "log_quantity", "cause"))
                .containsExactly("requests 2 equal", "input 800000 equal", "output 100000 equal");
        assertThat(run.columns("log_cost")).containsOnly("");
    }

    @Test
    void onlyCallsWhoseCostIsComparedNeedTheVendorsCurrency() throws IOException {
        books.gpt(1);
        books.gpt(2).text("billing/currency", "EUR");
        books.file(OPENAI_USAGE, usage(1, 1, 400_000, 50_000), usage(2, 1, 400_000, 50_000));

        Tool run = books.file(OPENAI_COSTS, cost(1, "", "0.2")).csv();

        assertThat(run.columns("cause")).hasSize(7).containsOnly("equal");
        assertThat(run.columns("log_cost")).containsOnly("", "0.2");
    }

    @Test
    void costsInSeveralCurrenciesAreNotAddedUpAgainstAnEmptyExport() throws IOException {
        books.gpt(1);
        books.gpt(1).text("billing/currency", "EUR");

        Tool run = books.file("start_time,end_time", "2026-12-01,2026-12-02").run();

        assertThat(run.err()).contains("no figures", "EUR and USD").doesNotContain("--currency");
        assertThat(run.exit()).isEqualTo(2);
    }

    @Test
    void costsInAnotherCurrencyAreRefused() throws IOException {
        books.gpt(1).text("billing/currency", "EUR");

        assertThat(books.file(OPENAI_USAGE, usage(1, 1, 400_000, 50_000)).gaps())
                .isEmpty();
        Tool run = books.file(OPENAI_COSTS, cost(1, "", "0.2")).run();
        assertThat(run.err()).contains("costs in EUR and the vendor in USD");
        assertThat(run.exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "csv", "json", "html"})
    void everyFormatShowsTheGapAndNoMailAddress(String format) throws IOException {
        books.gpt(1).text("model", "<b>=1");
        books.file(OPENAI_COSTS, cost(1, "seat of ada@example.com", "25"));

        Tool run = books.run("--format", format);

        assertThat(run.out()).contains("no_model", "seat of", "25");
        assertThat(run.out() + run.err()).doesNotContain("ada@", format.equals("html") ? "<b>" : "proj_a");
        assertThat(run.exit()).isEqualTo(4);
    }
}
