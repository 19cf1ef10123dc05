package dev.dialtap.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.telemetry.metrics.LoggedMessages;
import dev.dialtap.internal.util.ModuleLoaders;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ClientLibraryTest {
    private static final String LANGCHAIN4J = "dev.langchain4j.data.message.ChatMessage";
    private static final String BEDROCK = "software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClient";
    private static final String AWS_ADAPTER = "dev.dialtap.aws.BedrockTap";

    @RegisterExtension
    final LoggedMessages messages = new LoggedMessages();

    @TempDir
    Path classes;

    @Test
    void langChain4jWithOnlyATappedBedrockModuleGivesNoWarning() throws IOException {
        assertThat(lineWith(LANGCHAIN4J, BEDROCK, AWS_ADAPTER))
                .startsWith("INFO: DialTap clients in app. Tapped: AWS SDK.");
    }

    @Test
    void langChain4jWithOnlyAnUntappedBedrockModuleNamesTheAdapterForAws() throws IOException {
        assertThat(lineWith(LANGCHAIN4J, BEDROCK))
                .startsWith("WARNING: DialTap clients in app. NOT tapped: AWS SDK (fix: dialtap-aws).")
                .doesNotContain("LangChain4j");
    }

    @Test
    void langChain4jWithAnHttpClientBesideBedrockStillNeedsTheAgent() throws IOException {
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(services.resolve("dev.langchain4j.http.client.HttpClientBuilderFactory"), "some.Factory");

        assertThat(lineWith(LANGCHAIN4J, BEDROCK, AWS_ADAPTER)).contains("NOT tapped: LangChain4j (fix: -javaagent");
    }

    /** The startup line of an application that has only empty classes of these names. */
    private String lineWith(String... classNames) throws IOException {
        for (String name : classNames) {
            int dot = name.lastIndexOf('.');
            String simpleName = name.substring(dot + 1);
            Path source = Files.writeString(
                    classes.resolve(simpleName + ".java"),
                    "package %s; class %s {}".formatted(name.substring(0, dot), simpleName));
            assertThat(ToolProvider.getSystemJavaCompiler()
                            .run(
                                    null,
                                    null,
                                    null,
                                    "-proc:none",
                                    "-cp",
                                    classes.toString(),
                                    "-d",
                                    classes.toString(),
                                    source.toString()))
                    .isZero();
        }
        try (URLClassLoader application =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            return ModuleLoaders.as(application, () -> {
                ClientLibrary.log("app");
                return messages.all().get(0);
            });
        }
    }
}
