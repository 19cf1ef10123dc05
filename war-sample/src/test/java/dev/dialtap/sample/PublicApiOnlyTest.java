package dev.dialtap.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiOnlyTest {
    @Test
    void usesNothingOfTheModuleButItsApi() throws IOException {
        Set<String> packages = new HashSet<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Pattern.compile("dev\\.dialtap\\.\\w+")
                        .matcher(Files.readString(file))
                        .results()
                        .map(MatchResult::group)
                        .forEach(packages::add);
            }
        }
        assertThat(packages).containsExactlyInAnyOrder("dev.dialtap.api", "dev.dialtap.sample");
    }
}
