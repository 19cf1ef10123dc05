package dev.dialtap.it.outbound;

import dev.dialtap.it.support.Checkout;
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The real libraries for a test's application, from this test's class path. */
final class Jars {
    private static final String LANGCHAIN4J_NEEDS =
            "com/fasterxml/jackson/core|org/slf4j/slf4j-api|io/smallrye/reactive|com/knuddels";
    private static final String LANGCHAIN4J = "dev/langchain4j|" + LANGCHAIN4J_NEEDS;
    private static final String SDKS =
            "com/(fasterxml|openai|anthropic|google|squareup|github/victools|standardwebhooks)"
                    + "|org/jetbrains|io/swagger|io/opencensus|io/grpc";

    private Jars() {}

    static List<File> langChain4j() {
        return matching(LANGCHAIN4J);
    }

    /** The version that this module's POM copies. */
    static List<File> olderLangChain4j() {
        File[] older = Checkout.ROOT
                .resolve("src/it/target/older-langchain4j")
                .toFile()
                .listFiles();
        return Stream.concat(Stream.of(older), matching(LANGCHAIN4J_NEEDS).stream())
                .toList();
    }

    static List<File> allClients() {
        return matching(LANGCHAIN4J + "|" + SDKS);
    }

    static File extra(String name) {
        return Checkout.ROOT
                .resolve("extras/%1$s/target/dialtap-%1$s-%2$s.jar".formatted(name, Checkout.VERSION))
                .toFile();
    }

    private static List<File> matching(String groups) {
        Pattern wanted = Pattern.compile("/(" + groups + ")/");
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(File::new)
                .filter(jar -> wanted.matcher(jar.toURI().getPath()).find())
                .toList();
    }
}
