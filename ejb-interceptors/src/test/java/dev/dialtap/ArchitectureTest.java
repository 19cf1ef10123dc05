package dev.dialtap;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.dialtap");

    /** Each package under {@code internal} may use those before it, and none after it. */
    private static final List<String> LAYERS = List.of(
            "metrics",
            "util",
            "usage",
            "catalog",
            "settings",
            "capture",
            "body",
            "json",
            "mask",
            "protocol",
            "inline",
            "record",
            "privacy",
            "conversation",
            "pricing",
            "store",
            "journal",
            "tree",
            "job",
            "span",
            "tracing",
            "export",
            "pipeline",
            "call",
            "runtime",
            "outbound",
            "cdi",
            "web");

    @Test
    void aPackageUsesOnlyThoseBelowIt() {
        for (int at = 0; at < LAYERS.size() - 1; at++) {
            noClasses()
                    .that()
                    .resideInAPackage(internal(LAYERS.get(at)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(LAYERS.stream()
                            .skip(at + 1L)
                            .map(ArchitectureTest::internal)
                            .toArray(String[]::new))
                    .check(MODULE);
        }
    }

    @Test
    void theApiUsesNothingInternal() {
        noClasses()
                .that()
                .resideInAPackage("dev.dialtap.api")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.dialtap.internal..")
                .check(MODULE);
    }

    @Test
    void theJsonScannerKnowsNothingOfLlms() {
        classes()
                .that()
                .resideInAPackage(internal("json"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(internal("json"), internal("body"), "java..", "org.jspecify..", "com.fasterxml..")
                .check(MODULE);
    }

    @ParameterizedTest
    @CsvSource({
        "jakarta.servlet,    runtime web",
        "jakarta.ws.rs,      runtime outbound cdi web",
        "jakarta.enterprise, runtime outbound cdi web",
        "io.opentelemetry,   tracing",
        "com.google.re2j,    settings mask",
        "io.lettuce,         store.redis",
        "io.netty,           store.redis",
        "org.eclipse.microprofile, settings runtime outbound cdi web"
    })
    void aLibraryStaysInItsPackages(String library, String packages) {
        noClasses()
                .that()
                .resideInAPackage("dev.dialtap.internal..")
                .and()
                .resideOutsideOfPackages(Stream.of(packages.split(" "))
                        .map(ArchitectureTest::internal)
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(MODULE);
    }

    @Test
    void everyClassIsTheApiAReleasedNameOrInALayer() {
        assertThat(MODULE)
                .filteredOn(type -> !type.getPackageName().equals("dev.dialtap.api")
                        && !type.getSimpleName().equals("package-info"))
                .filteredOn(type -> LAYERS.stream()
                        .noneMatch(layer -> type.getName().startsWith("dev.dialtap.internal." + layer + ".")))
                .extracting(JavaClass::getName)
                .containsExactlyInAnyOrder("dev.dialtap.cdi.AnalyticsInterceptor", "dev.dialtap.web.AnalyticsListener");
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.dialtap.internal.(**)").should().beFreeOfCycles().check(MODULE);
    }

    @Test
    void noClassOfTheServerItselfIsLinked() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.ibm..", "io.openliberty..")
                .check(MODULE);
    }

    @Test
    void theNullCheckerSeesEveryPackage() {
        assertThat(MODULE).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    private static String internal(String layer) {
        return "dev.dialtap.internal." + layer + "..";
    }
}
