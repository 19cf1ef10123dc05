package dev.dialtap.cli.batch;

import dev.dialtap.cli.read.LogText;
import dev.dialtap.internal.protocol.anthropic.AnthropicBatches;
import dev.dialtap.internal.protocol.batch.BatchResult;
import dev.dialtap.internal.protocol.batch.ResultFormat;
import dev.dialtap.internal.protocol.batch.ResultReader;
import dev.dialtap.internal.protocol.bedrock.BedrockBatchResults;
import dev.dialtap.internal.protocol.google.GeminiBatches;
import dev.dialtap.internal.protocol.openai.OpenAiBatches;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The files that hold one batch's results, in a vendor's format. They may be compressed with gzip. */
public record ResultFiles(Format format, List<Path> files) {
    public enum Format {
        OPENAI,
        ANTHROPIC,
        GEMINI,
        /** The answer to a poll of an ended Gemini batch, with the results inside. */
        GEMINI_INLINE,
        BEDROCK;

        ResultFormat results() {
            return switch (this) {
                case OPENAI -> OpenAiBatches.API.results();
                case ANTHROPIC -> AnthropicBatches.API.results();
                case GEMINI, GEMINI_INLINE -> GeminiBatches.API.results();
                case BEDROCK -> BedrockBatchResults.FORMAT;
            };
        }
    }

    /**
     * Reads the results of all files. Throws {@link IllegalArgumentException} if a file has none, or has anything else.
     */
    void read(Consumer<BatchResult> results) throws IOException {
        for (Path file : files) {
            List<String> arrayPath = format == Format.GEMINI_INLINE ? GeminiBatches.API.inlineResults() : List.of();
            ResultReader reader = new ResultReader(format.results(), arrayPath, results);
            if (!LogText.read(file, text -> readAll(text, reader))) {
                throw new IllegalArgumentException(
                        file + ": result " + (reader.lines() + 1) + " is missing, cut off or not in the format "
                                + format.name().toLowerCase(Locale.ROOT) + ". Nothing was imported.");
            }
        }
    }

    /** Returns whether the text had results, and nothing else. */
    private static boolean readAll(InputStream text, ResultReader reader) throws IOException {
        byte[] piece = new byte[1 << 16];
        for (int length = text.read(piece); length >= 0; length = text.read(piece)) {
            reader.write(piece, 0, length);
        }
        return reader.isIntact() && reader.lines() > 0;
    }
}
