package dev.dialtap.it.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.it.support.Checkout;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the published jars hold. */
class ArtifactsIT {
    private static final Path SLIM = Checkout.moduleJar("slim");
    private static final String SHADED = "dev/dialtap/shaded/";

    private record Library(String folder, List<String> texts) {}

    static Stream<Path> jars() {
        return Stream.of(Checkout.MODULE_JAR, SLIM);
    }

    @ParameterizedTest
    @MethodSource("jars")
    void aJarSaysWhatItIs(Path jar) throws IOException {
        assertThat(read(jar, "META-INF/MANIFEST.MF")).contains("Implementation-Version: " + Checkout.VERSION);
        assertThat(ModuleFinder.of(jar).find("dev.dialtap")).isPresent();
        assertThat(files(jar))
                .filteredOn(file -> file.startsWith("META-INF/maven/"))
                .containsExactlyInAnyOrder(
                        "META-INF/maven/dev.dialtap/dialtap-interceptors/pom.xml",
                        "META-INF/maven/dev.dialtap/dialtap-interceptors/pom.properties");
    }

    @ParameterizedTest
    @MethodSource("jars")
    void theNoticesNameExactlyTheLibrariesInAJarAndTheirTextsAreThere(Path jar) throws IOException {
        String notices = read(jar, "META-INF/THIRD-PARTY.txt");
        List<Library> libraries =
                libraries(jar.equals(SLIM) ? notices.substring(0, notices.indexOf("Not in the slim jar")) : notices);
        List<String> files = files(jar);

        assertThat(files)
                .filteredOn(file -> file.endsWith(".class"))
                .filteredOn(file -> file.startsWith(SHADED) || !file.startsWith("dev/dialtap/"))
                .filteredOn(file -> libraries.stream().noneMatch(library -> file.startsWith(library.folder())))
                .as("classes without a notice")
                .isEmpty();
        assertThat(libraries).isNotEmpty().allSatisfy(library -> {
            assertThat(files).anyMatch(file -> file.startsWith(library.folder()));
            assertThat(files).containsAll(library.texts());
        });
    }

    @Test
    void theSlimJarHasAllOfTheModulesOwnFiles() throws IOException {
        List<String> own = files(Checkout.MODULE_JAR).stream()
                .filter(file -> !file.matches(".*(dialtap.shaded|licenses/redis-client).*"))
                .toList();

        assertThat(files(SLIM)).containsAll(own);
    }

    @Test
    void theSourcesAreBesideIt() throws IOException {
        assertThat(files(Checkout.moduleJar("sources"))).contains("dev/dialtap/api/TappedCall.java");
    }

    private static List<Library> libraries(String notices) {
        return Pattern.compile("Package: (.+)\n +Texts: (.+)")
                .matcher(notices)
                .results()
                .map(found -> new Library(
                        SHADED + found.group(1).replace('.', '/') + "/",
                        Stream.of(found.group(2).split(" "))
                                .map(text -> "META-INF/" + text)
                                .toList()))
                .toList();
    }

    private static List<String> files(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return file.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }

    private static String read(Path jar, String name) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return new String(file.getInputStream(file.getEntry(name)).readAllBytes(), UTF_8);
        }
    }
}
