package dev.dialtap.internal.runtime;

import static java.util.Objects.requireNonNullElseGet;

import dev.dialtap.internal.util.ModuleLoaders;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The libraries that call models, for the startup line that says whether each one's calls are logged. */
public enum ClientLibrary {
    REST("Jakarta REST client", "jakarta.ws.rs.client.ClientBuilder", () -> Tap.TAPPED),
    JDK("java.net.http", "java.net.http.HttpClient", () -> hasAgent() ? Tap.TAPPED : Tap.BY_CODE),
    LANGCHAIN4J("LangChain4j", "dev.langchain4j.data.message.ChatMessage", ClientLibrary::ofLangChain4j),
    OKHTTP("OkHttp", "okhttp3.OkHttpClient", () -> overOkHttp(Tap.BY_CODE)),
    OPENAI("openai-java", "com.openai.client.OpenAIClient", ClientLibrary::ofSdk),
    ANTHROPIC("anthropic-java", "com.anthropic.client.AnthropicClient", ClientLibrary::ofAnthropic),
    GOOGLE("google-genai", "com.google.genai.Client", ClientLibrary::ofSdk),
    BEDROCK(
            "AWS SDK",
            "software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClient",
            () -> byAdapter("aws.BedrockTap", Tap.NEEDS_AWS_ADAPTER)),
    AZURE_OPENAI("Azure OpenAI SDK", "com.azure.ai.openai.OpenAIClient", ClientLibrary::ofAzure),
    AZURE_INFERENCE("Azure AI Inference SDK", "com.azure.ai.inference.ChatCompletionsClient", ClientLibrary::ofAzure),
    VERTEX("Vertex AI SDK", "com.google.cloud.vertexai.VertexAI", () -> Tap.NEEDS_ADAPTER),
    SPRING_AI(
            "Spring AI",
            "org.springframework.ai.model.Model",
            () -> byAdapter("spring.DialTapAutoConfiguration", Tap.NEEDS_SPRING_ADAPTER)),
    SPRING_AI_GOOGLE(
            "Spring AI's Google models",
            "org.springframework.ai.google.genai.GoogleGenAiChatModel",
            () -> overOkHttp(Tap.NEEDS_AGENT));

    private static final String AGENT = "-javaagent:dialtap-agent.jar in jvm.options";

    private final String label;
    private final String markerClass;

    @SuppressWarnings("ImmutableEnumChecker") // The suppliers are stateless.
    private final Supplier<Tap> tap;

    /** Declared in the order of the startup line, which lists the libraries that need a fix first. */
    private enum Tap {
        NEEDS_AGENT("NOT tapped: %s (fix: " + AGENT + ")"),
        NEEDS_NEWER_OKHTTP("NOT tapped: %s (fix: OkHttp 3.14 or later)"),
        NEEDS_LANGCHAIN4J_ADAPTER("NOT tapped: %s (fix: its JDK client, or dialtap-langchain4j)"),
        NEEDS_AWS_ADAPTER("NOT tapped: %s (fix: dialtap-aws)"),
        NEEDS_AZURE_ADAPTER("NOT tapped: %s (fix: dialtap-azure)"),
        NEEDS_SPRING_ADAPTER("NOT tapped: %s (fix: dialtap-spring-boot)"),
        NEEDS_ADAPTER("NOT tapped: %s (fix: an adapter over OutboundCalls.begin)"),
        TAPPED("Tapped: %s"),
        BY_CODE("Tapped only where code adds a tap: %s (for all: " + AGENT + ")");

        final String sentence;

        Tap(String sentence) {
            this.sentence = sentence;
        }
    }

    ClientLibrary(String label, String markerClass, Supplier<Tap> tap) {
        this.label = label;
        this.markerClass = markerClass;
        this.tap = tap;
    }

    /**
     * Logs the startup line for this thread's web module. If a library is not tapped, the line is a warning, so that it
     * reaches the console.
     */
    public static void log(String module) {
        log(module, EnumSet.allOf(ClientLibrary.class));
    }

    /** Logs the line for a program without a server, where nothing taps the Jakarta REST client. */
    static void logForProgram(String name) {
        log(name, EnumSet.complementOf(EnumSet.of(REST)));
    }

    private static void log(String module, Set<ClientLibrary> libraries) {
        Map<Tap, String> found = new EnumMap<>(Tap.class);
        for (ClientLibrary library : libraries) {
            if (has(library.markerClass) && !(library == LANGCHAIN4J && langChain4jOnlyUsesSdks())) {
                found.merge(library.tap.get(), library.label, (before, label) -> before + ", " + label);
            }
        }
        boolean missesCalls = found.keySet().stream().anyMatch(tap -> tap.compareTo(Tap.TAPPED) < 0);
        String line = found.entrySet().stream()
                .map(each -> each.getKey().sentence.formatted(each.getValue()))
                .collect(Collectors.joining(". ", "DialTap clients in " + module + ". ", ""));
        Logger.getLogger("dev.dialtap").log(missesCalls ? Level.WARNING : Level.INFO, line);
    }

    /**
     * Whether LangChain4j has no HTTP client, and so sends only through a cloud SDK, which the startup line lists
     * separately. Before 1.0, LangChain4j's client was OkHttp.
     */
    private static boolean langChain4jOnlyUsesSdks() {
        return Stream.of(BEDROCK, AZURE_OPENAI, AZURE_INFERENCE, VERTEX).anyMatch(sdk -> has(sdk.markerClass))
                && requireNonNullElseGet(ModuleLoaders.current(), ClassLoader::getSystemClassLoader)
                                .getResource("META-INF/services/dev.langchain4j.http.client.HttpClientBuilderFactory")
                        == null
                && !has(OKHTTP.markerClass);
    }

    private static Tap ofLangChain4j() {
        String client = chosenByLangChain4j();
        if (client.startsWith("dev.dialtap.")) {
            return Tap.TAPPED;
        }
        if (client.contains(".apache.")) {
            return Tap.NEEDS_LANGCHAIN4J_ADAPTER;
        }
        return hasAgent() ? Tap.TAPPED : Tap.NEEDS_AGENT;
    }

    /** The class of the HTTP client builder that a model gets by default; empty if LangChain4j cannot choose one. */
    private static String chosenByLangChain4j() {
        try {
            return load("dev.langchain4j.http.client.HttpClientBuilderLoader")
                    .getMethod("loadHttpClientBuilder")
                    .invoke(null)
                    .getClass()
                    .getName();
        } catch (ReflectiveOperationException | LinkageError e) {
            return "";
        }
    }

    private static Tap ofAnthropic() {
        return !hasAgent() && has("dev.dialtap.anthropic.AnthropicTap") ? Tap.BY_CODE : overOkHttp(Tap.NEEDS_AGENT);
    }

    private static Tap ofAzure() {
        return byAdapter("azure.AttemptPolicy", Tap.NEEDS_AZURE_ADAPTER);
    }

    private static Tap byAdapter(String adapterClass, Tap without) {
        return has("dev.dialtap." + adapterClass) ? Tap.TAPPED : without;
    }

    private static Tap ofSdk() {
        return overOkHttp(has("dev.dialtap.okhttp.OkHttpTap") ? Tap.BY_CODE : Tap.NEEDS_AGENT);
    }

    private static Tap overOkHttp(Tap withoutAgent) {
        try {
            load("okhttp3.RequestBody").getMethod("isOneShot");
        } catch (NoSuchMethodException e) {
            return Tap.NEEDS_NEWER_OKHTTP;
        } catch (ClassNotFoundException | LinkageError overAnotherTransport) {
            return Tap.BY_CODE;
        }
        return hasAgent() ? Tap.TAPPED : withoutAgent;
    }

    private static boolean hasAgent() {
        return Boolean.getBoolean("dev.dialtap.agent.installed");
    }

    private static boolean has(String className) {
        return ModuleLoaders.find(className, ModuleLoaders.current()).isPresent();
    }

    private static Class<?> load(String className) throws ClassNotFoundException {
        return Class.forName(className, false, ModuleLoaders.current());
    }
}
