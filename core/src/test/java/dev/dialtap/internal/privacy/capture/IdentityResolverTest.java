package dev.dialtap.internal.privacy.capture;

import static dev.dialtap.internal.privacy.capture.TestPolicies.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.Caller;
import dev.dialtap.internal.settings.TestSettings;
import dev.dialtap.internal.telemetry.metrics.FaultReporter;
import dev.dialtap.internal.telemetry.metrics.Metrics;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdentityResolverTest {
    private static final Map<String, Object> ADA = object("""
        {"iss": "https://idp.example.org/corp", "sub": "u-1", "name": "Ada", "email": "ada@example.org", "groups": ["staff"], "scope": "read  write",
         "realm": {"roles": ["legal", "staff", 7]}, "app": {"project": "atlas", "nick": "A", "number": 19}}""");

    @Test
    void theUserIdIsTheHashOfTheSaltAndTheClaim() {
        // printf 'pepperada@example.org' | sha256sum
        assertThat(corp("loggingKey=email", "loggingSalt=pepper")
                        .identify(ADA, null)
                        .userId())
                .isEqualTo("63be4e38c785f0f31f134e9c4de4a943dbb87a1bfb5f6f3ff60e8bc185813134");
    }

    @Test
    void withoutObfuscationTheUserIdIsTheClaim() {
        assertThat(corp("loggingKey=email", "loggingSalt=pepper", "obfuscateUserEmail=false")
                        .identify(ADA, null)
                        .userId())
                .isEqualTo("ada@example.org");
    }

    @Test
    void theUserIdIsEmptyWithoutAProviderAKeyOrTheClaim() {
        assertThat(TestPolicies.with().identify(ADA, null).userId()).isEmpty();
        assertThat(corp("loggingSalt=pepper").identify(ADA, null).userId()).isEmpty();
        assertThat(corp("loggingKey=upn", "loggingSalt=pepper")
                        .identify(ADA, null)
                        .userId())
                .isEmpty();
        assertThat(corp("loggingKey=email", "loggingSalt=pepper")
                        .identify(null, Caller.ofProject("atlas"))
                        .userId())
                .isEmpty();
    }

    @Test
    void theFirstCallerWhoseClaimsLackTheLoggingKeyDrawsAWarning() {
        CapturePolicy capture = corp("loggingKey=Email", "loggingSalt=pepper");
        List<String> warnings = new ArrayList<>();
        Logger logger = Logger.getLogger("dev.dialtap");
        logger.setFilter(line -> !warnings.add(line.getMessage()));
        try {
            capture.identify(null, Caller.ofProject("atlas"));
            assertThat(warnings).isEmpty();
            capture.identify(ADA, null);
            capture.identify(ADA, null);
        } finally {
            logger.setFilter(null);
        }

        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("claim Email", "identityProviders.corp.loggingKey")
                .doesNotContain("ada");
    }

    @Test
    void theLoggingKeyWarningLeavesTheRequestThreadWhenTheLogIsAPipe() throws Exception {
        FaultReporter faults = new FaultReporter(new Metrics(), InstantSource.system());
        faults.logInBackground();
        CapturePolicy capture = new CapturePolicy(
                TestSettings.properties(
                                "identityProviders.corp.loggingKey=Email", "identityProviders.corp.loggingSalt=pepper")
                        .read()
                        .capture(),
                faults);
        CompletableFuture<Thread> warnedOn = new CompletableFuture<>();
        Logger logger = Logger.getLogger("dev.dialtap");
        logger.setFilter(
                line -> !(line.getMessage().contains("claim Email") && warnedOn.complete(Thread.currentThread())));
        try {
            capture.identify(ADA, null);

            assertThat(warnedOn.get(1, TimeUnit.MINUTES)).isNotSameAs(Thread.currentThread());
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void pathsChooseTheFixedClaimsAndTheProject() {
        CapturePolicy capture = corp(
                "rolePath=[\"realm.roles\", \"groups\", \"scope\"]",
                "rolesDelimiter=\\ ",
                "projectPath=app.project",
                "userDisplayName=app.nick",
                "userIdPath=app.number");

        assertThat(capture.identify(ADA, Caller.ofProject("other").withRoles(List.of("extra"))))
                .isEqualTo(new Identity(
                        "atlas",
                        "",
                        "{\"user_id\":\"19\",\"roles\":[\"legal\",\"staff\",\"read\",\"write\",\"extra\"],\"user_display_name\":\"A\"}",
                        false));
    }

    @Test
    void aStringOfRolesIsOneRoleWithoutADelimiter() {
        assertThat(object(corp("rolePath=scope").identify(ADA, null).claimsJson()))
                .containsEntry("roles", List.of("read  write"));
    }

    @Test
    void theStatedProjectIsUsedIfTheClaimIsNotAString() {
        assertThat(corp("projectPath=app.number")
                        .identify(ADA, Caller.ofProject("stated"))
                        .project())
                .isEqualTo("stated");
    }

    @Test
    void providerIsChosenByNameThenByIssuerThenAsCatchAll() {
        CapturePolicy capture = TestPolicies.with(
                "identityProviders.any.projectPath=sub",
                "identityProviders.half.issuerPattern=https://idp",
                "identityProviders.half.projectPath=email",
                "identityProviders.whole-one.issuerPattern=https://idp.*/corp",
                "identityProviders.whole-one.projectPath=name");
        Map<String, String> stranger = Map.of("iss", "elsewhere", "sub", "u-2", "name", "Bo");

        assertThat(capture.identify(ADA, null).project()).isEqualTo("Ada");
        assertThat(capture.identify(stranger, null).project()).isEqualTo("u-2");
        assertThat(capture.identify(null, Caller.ofClaims(stranger).withProvider("WHOLE_ONE"))
                        .project())
                .isEqualTo("Bo");
    }

    @Test
    void aSoleProviderReadsClaimsWithoutAnIssuerButNotThoseOfAnother() {
        CapturePolicy capture = corp("issuerPattern=mine", "projectPath=sub");

        assertThat(capture.identify(null, Caller.ofClaims(Map.of("sub", "u-2"))).project())
                .isEqualTo("u-2");
        assertThat(capture.identify(ADA, null).project()).isEmpty();
    }

    @Test
    void aSecuredRoleOrTheApplicationSecuresACaller() {
        CapturePolicy capture =
                TestPolicies.with("analytics.securedRoles=Legal,hr", "identityProviders.corp.rolePath=realm.roles");
        Caller key = Caller.ofProject("atlas");

        assertThat(capture.identify(ADA, null).secured()).isTrue();
        assertThat(capture.identify(null, key.withRoles(List.of("hr"))).secured())
                .isTrue();
        assertThat(capture.identify(null, key.withSecured(true)).secured()).isTrue();
        assertThat(capture.identify(null, key.withRoles(List.of("legal-news"))).secured())
                .isFalse();
    }

    private static CapturePolicy corp(String... keys) {
        return TestPolicies.with(Stream.concat(
                        Stream.of("analytics.collectClaims=true"),
                        Stream.of(keys).map(key -> "identityProviders.corp." + key))
                .toArray(String[]::new));
    }
}
