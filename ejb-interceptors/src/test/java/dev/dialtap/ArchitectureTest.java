package dev.dialtap;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.dialtap");

    @ParameterizedTest
    @CsvSource({
        "api,      ,                                       jakarta.interceptor jakarta.enterprise.util",
        "status,   ,",
        "settings, ,                                       org.eclipse.microprofile.config com.fasterxml.jackson.core",
        "wire,     api,                                    com.fasterxml.jackson.core",
        "capture,  api settings wire,                      com.fasterxml.jackson.core jakarta.json",
        "call,     api status capture wire,",
        "log,      api status settings capture wire call,  com.fasterxml.jackson.core",
        "tracing,  api status settings capture wire call,  io.opentelemetry",
        "usage,    api status settings capture wire call,  com.fasterxml.jackson.core io.lettuce io.netty reactor"
    })
    void aCorePackageUsesOnlyWhatLiesBelowIt(String name, String ownPackages, String libraries) {
        String[] allowed = Stream.of(
                        Stream.of("dev.dialtap." + name, "java", "javax.net", "org.jspecify"),
                        words(ownPackages).map(own -> "dev.dialtap." + own),
                        words(libraries))
                .flatMap(Function.identity())
                .map(prefix -> prefix + "..")
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage("dev.dialtap." + name + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(MODULE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.dialtap.(*)..").should().beFreeOfCycles().check(MODULE);
    }

    @Test
    void onlyStandardApisOfTheServerAreUsed() {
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

    private static Stream<String> words(String list) {
        return list == null ? Stream.empty() : Arrays.stream(list.split(" "));
    }
}
