package dev.dialtap.log;

import dev.dialtap.call.Bodies;
import dev.dialtap.call.Charges;
import dev.dialtap.call.Entry;
import dev.dialtap.call.Outcome;
import dev.dialtap.capture.HeaderFacts;
import dev.dialtap.capture.Identity;
import dev.dialtap.wire.Text;
import java.time.Instant;
import java.util.List;

/** Entries that differ by chat id and request body. */
final class SampleEntries {
    private SampleEntries() {}

    static Entry of(String chatId, String requestBody) {
        return new Entry(
                new Identity("atlas", "", null, false),
                new HeaderFacts(chatId, "", null, null),
                null,
                List.of(),
                null,
                new Entry.Trace("a".repeat(32), "b".repeat(16), null, null),
                new Entry.Request("HTTP/1.1", "POST", "/v1/messages", Instant.parse("2026-05-06T07:08:09Z")),
                new Entry.Response(200, null, Outcome.COMPLETED, 12, null),
                Charges.unpriced(null),
                new Bodies.Kept(Text.of(requestBody), Text.EMPTY, null));
    }
}
