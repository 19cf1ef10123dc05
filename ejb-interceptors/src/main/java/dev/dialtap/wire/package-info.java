/** Bytes in, summary out: SSE framing and one reader per LLM API. No class here is thread-safe. */
@NullMarked
package dev.dialtap.wire;

import org.jspecify.annotations.NullMarked;
