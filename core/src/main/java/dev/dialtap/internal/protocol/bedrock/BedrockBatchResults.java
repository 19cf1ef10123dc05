package dev.dialtap.internal.protocol.bedrock;

import static dev.dialtap.internal.protocol.json.JsonSelector.PRESENCE;
import static dev.dialtap.internal.protocol.json.JsonSelector.facts;

import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.protocol.batch.ResultFormat.Answered;
import dev.dialtap.internal.protocol.batch.ResultFormat.Line;
import dev.dialtap.internal.protocol.batch.ResultFormat.NoAnswer;
import dev.dialtap.internal.protocol.json.Json;
import dev.dialtap.internal.protocol.json.JsonSelector;
import java.util.List;

/** The output files of Bedrock's batch inference. They lie in S3, so only the command-line tool reads them. */
public final class BedrockBatchResults {
    private static final LlmProtocol INVOKE = BedrockInvoke.PROTOCOL;
    private static final JsonSelector RESULT =
            facts("recordId").with(PRESENCE, "error").with(INVOKE.bodySelector(), "modelOutput");

    public static final ResultFormat FORMAT =
            new ResultFormat("bedrock" + ResultFormat.NAME_ENDING, "aws", RESULT, BedrockBatchResults::readResult);

    private BedrockBatchResults() {}

    private static Line readResult(Json line) {
        if (!line.get("error").isBlank()) {
            return NoAnswer.UNBILLED;
        }
        return line.get("modelOutput").isKept()
                ? new Answered(INVOKE, line.get("modelOutput"), List.of(line.get("recordId")))
                : NoAnswer.FOREIGN;
    }
}
