package dev.dialtap.it.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.support.Liberty;
import dev.dialtap.it.support.ServerPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An operator gets a settings file wrong twice, and then right. */
class BadSettingsIT {
    private static final String FILE = "dial.json";

    @RegisterExtension
    static final Liberty SERVER = ServerPlan.sample("bad-settings")
            .env("AIDIAL_SETTINGS", FILE)
            .file(FILE, "{\"identityProviders\": {\"corp\": {\n\"loggingSalt\": canary}}}")
            .server();

    @Test
    void theApplicationServesNothingUntilItsSettingsAreRight() throws IOException {
        assertThat(SERVER.console())
                .contains("DialTap cannot use AIDIAL_SETTINGS=dial.json. It is not valid UTF-8 JSON at line 2")
                .doesNotContain("canary", "CWWKZ0001I");
        assertThat(statusOfACall()).isEqualTo(404);

        assertThat(redeployWith("{\"analytics\": {\"headersBlacklist\": [\"x-(\"]}}"))
                .contains(
                        "DialTap cannot use analytics.headersBlacklist=[\"x-(\"] (from the AIDIAL_SETTINGS file). Fix the regular expression x-(: Unclosed group");
        assertThat(statusOfACall()).isEqualTo(404);

        redeployWith("{\"analytics\": {\"headersBlacklist\": [\"x-.*\"]}}");
        assertThat(Chat.withEcho(SERVER, "Api-Key", "demo-key").text("/response/status"))
                .isEqualTo("200");
    }

    private static String redeployWith(String settings) throws IOException {
        int before = SERVER.console().length();
        Files.writeString(SERVER.folder().resolve(FILE), settings);
        Files.setLastModifiedTime(SERVER.folder().resolve("apps/dialtap.ear"), FileTime.from(Instant.now()));
        return SERVER.awaitConsole(before, "CWWKZ000[13]I|CWWKZ000[24]E|CWWKZ00(12|20)I");
    }

    private static int statusOfACall() {
        return SERVER.client()
                .post(Chat.ECHO, Chat.QUESTION, "Api-Key", "demo-key")
                .statusCode();
    }
}
