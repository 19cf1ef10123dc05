package dev.dialtap.internal.protocol.batch;

import dev.dialtap.internal.protocol.ResponseMetadata;

/**
 * One result of a batch, without its content. The component names are part of the stored format.
 *
 * @param key 16 hexadecimal digits that identify the result within its batch, the same in every download
 * @param api the name of the protocol that its answer is in
 */
public record BatchResult(String key, String api, String operation, ResponseMetadata answer) {
    /** The service tier given to every result, since OpenAI's and Gemini's results state the standard tier. */
    public static final String TIER = "batch";
}
