package dev.dialtap.usage;

import static dev.dialtap.usage.Results.application;
import static dev.dialtap.usage.Results.fetch;
import static dev.dialtap.usage.Results.finished;
import static dev.dialtap.usage.Results.queued;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.call.CallResult;
import dev.dialtap.call.Ledger;
import dev.dialtap.status.LoggedMessages;
import dev.dialtap.status.Meter;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An exception while an entry is held back is reported, and the entry is written without waiting for a stop. */
class HeldEntryFaultsTest {
    private static final String ID = "resp_1";

    @RegisterExtension
    final LoggedMessages messages = new LoggedMessages();

    @RegisterExtension
    final Site site = new Site();

    private final Site.Server server = site.server(null);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void whileAParentWaitsForItsChild(int reading) {
        Ledger.Account parent = server.open();
        parent.openChild();
        site.failClockAt(reading);

        assertWrittenAsPartial(server.settle(parent, application("app")));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void whileTheStoreIsAskedToTakeAJobAndRefuses(int reading) {
        server.startJob(queued(ID));
        site.failClockAt(reading);

        assertWrittenAsPartial(server.call(queued(ID)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void whileAFetchFinishesAJob(int reading) {
        CallResult created = server.startJob(queued(ID));
        site.failClockAt(reading);

        server.call(fetch(finished(ID)));
        server.call(fetch(finished(ID)));

        assertThat(site.entryOf(created).charges().price()).hasToString("5");
        assertThat(server.count(Meter.FAULTS)).isOne();
    }

    private void assertWrittenAsPartial(CallResult call) {
        assertThat(site.entryOf(call).charges().partial()).isTrue();
        assertThat(messages.all()).singleElement().asString().contains("IllegalStateException");
    }
}
