package dev.dialtap.internal.telemetry.otel;

import static io.opentelemetry.api.common.AttributeKey.booleanKey;
import static io.opentelemetry.api.common.AttributeKey.doubleKey;
import static io.opentelemetry.api.common.AttributeKey.longKey;
import static io.opentelemetry.api.common.AttributeKey.stringArrayKey;
import static io.opentelemetry.api.common.AttributeKey.stringKey;

import io.opentelemetry.api.common.AttributeKey;
import java.util.List;

/**
 * Every attribute and GenAI metric name that DialTap publishes. The names follow OpenTelemetry's semantic conventions
 * 1.41.1, or DIAL Core where the conventions have no name or have since renamed it.
 */
final class TelemetryNames {
    static final String SCOPE = "dev.dialtap";
    /** The default provider name, which does not reveal the real upstream. */
    static final String PROVIDER = "dial";
    /** Stands for a label's value once there are too many. */
    static final String OTHER = "_OTHER";

    static final AttributeKey<String> OPERATION = stringKey("gen_ai.operation.name");
    static final AttributeKey<String> PROVIDER_NAME = stringKey("gen_ai.provider.name");
    static final AttributeKey<String> CONVERSATION_ID = stringKey("gen_ai.conversation.id");
    static final AttributeKey<String> OUTPUT_TYPE = stringKey("gen_ai.output.type");
    static final AttributeKey<String> TOKEN_TYPE = stringKey("gen_ai.token.type");
    static final AttributeKey<String> ERROR_TYPE = stringKey("error.type");
    static final AttributeKey<String> HTTP_METHOD = stringKey("http.request.method");
    static final AttributeKey<Long> HTTP_STATUS = longKey("http.response.status_code");
    static final AttributeKey<String> SERVER_ADDRESS = stringKey("server.address");
    static final AttributeKey<Long> SERVER_PORT = longKey("server.port");
    static final AttributeKey<String> URL_PATH = stringKey("url.path");
    static final AttributeKey<String> URL_QUERY = stringKey("url.query");
    static final AttributeKey<String> URL_FULL = stringKey("url.full");

    static final AttributeKey<String> REQUEST_MODEL = stringKey("gen_ai.request.model");
    static final AttributeKey<Boolean> STREAM = booleanKey("gen_ai.request.stream");
    static final AttributeKey<Long> MAX_TOKENS = longKey("gen_ai.request.max_tokens");
    static final AttributeKey<Double> TEMPERATURE = doubleKey("gen_ai.request.temperature");
    static final AttributeKey<Double> TOP_P = doubleKey("gen_ai.request.top_p");
    static final AttributeKey<Double> TOP_K = doubleKey("gen_ai.request.top_k");
    static final AttributeKey<Long> CHOICE_COUNT = longKey("gen_ai.request.choice.count");
    static final AttributeKey<Double> FREQUENCY_PENALTY = doubleKey("gen_ai.request.frequency_penalty");
    static final AttributeKey<Double> PRESENCE_PENALTY = doubleKey("gen_ai.request.presence_penalty");
    static final AttributeKey<Long> SEED = longKey("gen_ai.request.seed");
    static final AttributeKey<String> REASONING_LEVEL = stringKey("gen_ai.request.reasoning.level");
    static final AttributeKey<String> PREVIOUS_RESPONSE_ID = stringKey("gen_ai.request.previous_response.id");
    static final AttributeKey<List<String>> ENCODING_FORMATS = stringArrayKey("gen_ai.request.encoding_formats");

    static final AttributeKey<String> RESPONSE_ID = stringKey("gen_ai.response.id");
    static final AttributeKey<String> RESPONSE_MODEL = stringKey("gen_ai.response.model");
    static final AttributeKey<String> RESPONSE_STATUS = stringKey("gen_ai.response.status");
    static final AttributeKey<List<String>> FINISH_REASONS = stringArrayKey("gen_ai.response.finish_reasons");
    static final AttributeKey<Double> TIME_TO_FIRST_CHUNK = doubleKey("gen_ai.response.time_to_first_chunk");

    static final AttributeKey<String> SYSTEM_INSTRUCTIONS = stringKey("gen_ai.system_instructions");
    static final AttributeKey<String> INPUT_MESSAGES = stringKey("gen_ai.input.messages");
    static final AttributeKey<String> OUTPUT_MESSAGES = stringKey("gen_ai.output.messages");

    static final AttributeKey<Long> INPUT_TOKENS = longKey("gen_ai.usage.input_tokens");
    static final AttributeKey<Long> OUTPUT_TOKENS = longKey("gen_ai.usage.output_tokens");
    static final AttributeKey<Long> CACHE_READ_TOKENS = longKey("gen_ai.usage.cache_read.input_tokens");
    static final AttributeKey<Long> CACHE_WRITE_TOKENS = longKey("gen_ai.usage.cache_write.input_tokens");
    static final AttributeKey<Long> REASONING_TOKENS = longKey("gen_ai.usage.reasoning.output_tokens");
    static final AttributeKey<Long> TOTAL_TOKENS = longKey("dial.usage.total_tokens");
    static final AttributeKey<String> PROJECT = stringKey("dial.project.id");
    static final AttributeKey<Double> COST = doubleKey("dial.cost.amount");
    static final AttributeKey<String> CURRENCY = stringKey("dial.cost.currency");

    static final AttributeKey<String> API = stringKey("dial.api");
    static final AttributeKey<String> PARENT_SPAN_ID = stringKey("dial.request.parent_span.id");
    static final AttributeKey<Long> UPSTREAM_ATTEMPTS = longKey("dial.upstream.attempts");
    static final AttributeKey<String> CACHE_BREAKPOINT_PATH = stringKey("dial.upstream.cache.breakpoint_path");
    static final AttributeKey<Boolean> CACHE_STORED = booleanKey("dial.upstream.cache.stored");
    static final AttributeKey<Long> CLIENT_BODY_MS = longKey("dial.latency.client_body_ms");
    static final AttributeKey<Long> UPSTREAM_CONNECT_MS = longKey("dial.latency.upstream_connect_ms");
    static final AttributeKey<Long> UPSTREAM_HEADER_MS = longKey("dial.latency.upstream_header_ms");
    static final AttributeKey<Long> UPSTREAM_BODY_MS = longKey("dial.latency.upstream_body_ms");

    static final String REQUEST_DURATION = "gen_ai.server.request.duration";
    static final String TIME_TO_FIRST_TOKEN = "gen_ai.server.time_to_first_token";
    static final String TIME_PER_OUTPUT_TOKEN = "gen_ai.server.time_per_output_token";
    static final String CLIENT_DURATION = "gen_ai.client.operation.duration";
    static final String CLIENT_TIME_TO_FIRST_CHUNK = "gen_ai.client.operation.time_to_first_chunk";
    static final String CLIENT_TIME_PER_CHUNK = "gen_ai.client.operation.time_per_output_chunk";
    static final String TOKEN_USAGE = "gen_ai.client.token.usage";
    static final AttributeKey<String> APPLICATION = stringKey("application");

    private TelemetryNames() {}
}
