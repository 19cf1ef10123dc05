package dev.dialtap.it.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The inspector, as an operator uses it. */
class InspectorIT {
    private static final String ECHO = "/openai/deployments/echo/chat/completions";

    @RegisterExtension
    static final Liberty SERVER = ServerPlan.sample("inspector")
            .property("gateway.keys.legal.key", "legal-key")
            .property("gateway.keys.legal.project", "legal")
            .property("gateway.keys.legal.secured", true)
            .property("gateway.keys.search.key", "search-key")
            .property("gateway.keys.search.project", "search")
            .server();

    @Test
    void itsDataNeedsTheAdminRoleAndLookingWritesNoEntry() {
        long calls = SERVER.metric("dial_analytics_calls_total");

        for (String path : List.of("/inspector/state", "/inspector/entry?number=1")) {
            assertThat(SERVER.client().get(path).statusCode()).isEqualTo(401);
            assertThat(SERVER.client().get(path, "Api-Key", "search-key").statusCode())
                    .isEqualTo(403);
        }
        assertThat(SERVER.client()
                        .get("/inspector/state", "Api-Key", "demo-key")
                        .statusCode())
                .isEqualTo(200);
        assertThat(SERVER.client()
                        .get("/")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .startsWith("default-src 'none'");
        assertThat(SERVER.metric("dial_analytics_calls_total")).isEqualTo(calls);
    }

    @Test
    void aKeyWithoutTheRoleIsToldWhy() {
        try (Browser browser = new Browser()) {
            browser.open(SERVER.client().uri("/"));
            browser.press("search-key", Keys.ENTER);

            browser.awaitText("#refusal", "needs the role admin");
            assertThat(browser.texts("main")).isEmpty();
        }
    }

    @Test
    void aTestCallReachesEachApi() {
        try (Browser browser = signedIn()) {
            for (String route : List.of("chat/completions", "responses", "embeddings", "messages")) {
                browser.find("[name=deployment]").sendKeys("echo");
                browser.find("[name=message]").sendKeys(Keys.ENTER);

                browser.awaitText("#detail .route", "/v1/" + route + " → 200");
                browser.awaitText("#answer", route.equals("embeddings") ? "embedding" : "however it ends.");
                browser.find("[name=api]").sendKeys(Keys.ARROW_DOWN);
            }
            assertThat(browser.complaints()).isEmpty();
        }
    }

    /** It also takes the manual's screenshot. */
    @Test
    void theKeyboardAloneShowsTheDemoAgentsCallTree() throws IOException {
        for (int call = 1; call <= 24; call++) {
            ask(call % 5 == 0 ? "legal-key" : "search-key", "run-" + call / 4, "word ".repeat(2 + call * 7 % 13));
        }
        try (Browser browser = signedIn()) {
            browser.press(Keys.TAB, "demo-agent", Keys.TAB, Keys.TAB, Keys.ENTER);

            browser.awaitText("#tree > li > button", "demo-agent", "42 tokens", "cost 0.000105");
            assertThat(browser.texts("#tree ul button")).hasSize(2).allMatch(child -> child.startsWith("echo"));
            browser.awaitText("#bodies", "Every call gets one exact entry");
            browser.awaitText("#health", "ok", "memory", "Body budget");
            assertThat(browser.texts("figure small")).hasSize(3).allMatch(note -> note.startsWith("Last "));
            Files.write(SERVER.folder().resolve("inspector.png"), browser.screenshot());

            for (int tabs = 0;
                    tabs < 20
                            && !browser.texts("#rows button")
                                    .contains(browser.focused().getText());
                    tabs++) {
                browser.press(Keys.TAB);
            }
            browser.press(Keys.ARROW_DOWN);
            browser.awaitText("#detail h2", "echo");
        }
    }

    @Test
    void aFilterFindsAnEntryWhichSaysWhyItHasNoBodies() {
        String trace = ask("legal-key", "filtered", "Privileged")
                .headers()
                .firstValue("X-DIAL-TRACE-ID")
                .orElseThrow();
        ask("search-key", "filtered", "Public");
        try (Browser browser = signedIn()) {
            browser.find("#filters [name=session]").sendKeys(" FILTERED");
            browser.awaitText("#count", "2 of ");
            browser.find("#filters [name=trace]").sendKeys(trace);
            browser.awaitText("#count", "1 of ");
            browser.find("#rows tr:not([hidden])").click();

            browser.awaitText("#bodies", "The caller is secured", "\"bodies_omitted\": \"secured\"");
            assertThat(browser.texts("main").get(0)).doesNotContain("Privileged");
        }
    }

    @Test
    void loggedMarkupStaysText() {
        String markup = "<img src=x onerror=alert(1)><b>bold</b>";
        ask("search-key", markup, markup);
        try (Browser browser = signedIn()) {
            browser.find("#filters [name=session]").sendKeys("onerror");
            browser.awaitText("#rows tr", markup);
            browser.find("#rows tr:not([hidden])").click();

            browser.awaitText("#bodies", markup);
            assertThat(browser.texts("main img, main b")).isEmpty();
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private static Browser signedIn() {
        Browser browser = new Browser();
        try {
            browser.open(SERVER.client().uri("/"));
            browser.press("demo-key", Keys.ENTER);
            browser.awaitText("#test", "Send a test call");
            return browser;
        } catch (RuntimeException e) {
            browser.close();
            throw e;
        }
    }

    private static HttpResponse<String> ask(String key, String session, String text) {
        return SERVER.client()
                .post(
                        ECHO,
                        "{\"stream\":true,\"messages\":[{\"role\":\"user\",\"content\":\"" + text + "\"}]}",
                        "Api-Key",
                        key,
                        "x-session-id",
                        session);
    }
}
