package dev.dialtap.call;

import static dev.dialtap.call.Rig.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.Caller;
import dev.dialtap.status.Meter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which bodies a call keeps, and how much memory they take meanwhile. */
class BodiesTest {
    private static final String QUESTION = "{\"model\":\"wren\",\"messages\":[]}";
    private static final String USAGE = "\"usage\":{\"prompt_tokens\":4,\"completion_tokens\":5}}";

    @Test
    void whatWasHeldIsLetGoTheMomentACallerTurnsOutSecured() {
        Rig rig = new Rig();
        Call call = rig.post(QUESTION);
        assertThat(rig.meter(Meter.IN_FLIGHT_BODY_BYTES)).isPositive();

        call.handle().caller(Caller.ofProject("atlas").withSecured(true));
        answer(call, "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]," + USAGE + "\n\n");
        assertThat(rig.meter(Meter.IN_FLIGHT_BODY_BYTES)).isZero();

        call.handle().caller(Caller.ofProject("atlas"));
        Entry entry = rig.finish(call, 200);
        assertThat(entry.bodies()).isEqualTo(Bodies.Omitted.SECURED);
        assertThat(entry.charges().usage().promptTokens()).isEqualTo(4);
        assertThat(rig.results.get(0).response().assembled()).isNull();
    }

    @Test
    void aRefusedCallKeepsItsBodiesOnlyIfItsCallerIsKnown() {
        Rig rig = new Rig();
        Call known = rig.post(QUESTION);
        known.handle().caller(Caller.ofProject("atlas"));

        assertThat(kept(rig.finish(known, 400)).request()).hasToString(QUESTION);
        assertThat(rig.finish(rig.post(QUESTION), 400).bodies()).isEqualTo(Bodies.Omitted.UNAUTHENTICATED);
    }

    @Test
    void withCollectionOffNothingIsHeld() {
        Rig rig = new Rig("analytics.collectBodies=false");
        Call call = rig.post(QUESTION);

        assertThat(rig.meter(Meter.IN_FLIGHT_BODY_BYTES)).isZero();
        assertThat(rig.finish(call, 200).bodies()).isEqualTo(Bodies.Omitted.DISABLED);
    }

    @Test
    void aBodyOverTheCapIsCutBetweenCharactersAndItsUsageIsStillRead() {
        Rig rig = new Rig("analytics.maxBodyBytes=64");
        Call call = rig.post(QUESTION);
        answer(call, "{\"t\":\"" + "€".repeat(50) + "\"," + USAGE);
        Entry entry = rig.finish(call, 200);

        assertThat(kept(entry).response()).hasToString("{\"t\":\"" + "€".repeat(19) + ">>");
        assertThat(entry.charges().usage().completionTokens()).isEqualTo(5);
    }

    @Test
    void theCapBoundsMemoryWhileALongStreamRuns() {
        Rig rig = new Rig("analytics.maxBodyBytes=100000");
        Call call = rig.post(QUESTION);
        for (int event = 0; event < 20_000; event++) {
            answer(call, "data: {\"choices\":[{\"delta\":{\"content\":\"" + "x".repeat(1000) + "\"}}]}\n\n");
        }

        assertThat(rig.meter(Meter.IN_FLIGHT_BODY_BYTES)).isBetween(100_000L, 400_000L);
        call.finish(200);
        assertThat(rig.meter(Meter.IN_FLIGHT_BODY_BYTES)).isZero();
    }

    @Test
    void pastTheAllowanceOfCallsInFlightANewCallLosesOnlyItsBodies() {
        Rig rig = new Rig(Tracer.NONE, 10_000);
        String large = "{\"model\":\"wren\",\"input\":\"" + "q".repeat(50_000) + "\"}";
        Call first = rig.post(large);
        Call second = rig.post(QUESTION);
        answer(second, "{" + USAGE);
        Entry skipped = rig.finish(second, 200);

        assertThat(skipped.bodies()).isEqualTo(Bodies.Omitted.BUDGET);
        assertThat(skipped.deployment()).isEqualTo("wren");
        assertThat(skipped.charges().usage().promptTokens()).isEqualTo(4);
        assertThat(kept(rig.finish(first, 200)).request()).hasToString(large);
        assertThat(kept(rig.finish(rig.post(QUESTION), 200)).request()).hasToString(QUESTION);
    }

    @Test
    void bytesThatTheContainerDiscardedAreForgotten() {
        Rig rig = new Rig();
        Call call = rig.post(QUESTION);
        answer(call, "{" + USAGE);
        call.responseDiscarded();
        answer(call, "{}");
        Entry entry = rig.finish(call, 200);

        assertThat(kept(entry).response()).hasToString("{}");
        assertThat(entry.charges().usage()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"gzip,true", "' GZIP ',true", "x-gzip,true", "gzip,false"})
    void aBodyIsLoggedAsItsTextWhetherOrNotTheContainerDecodedIt(String encoding, boolean zipped) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = zipped ? new GZIPOutputStream(body) : body) {
            out.write(("{" + USAGE).getBytes(UTF_8));
        }
        Rig rig = new Rig();
        Call call = rig.post(QUESTION);
        call.responseStarted(200, encoding);
        call.responseBytes(body.toByteArray(), 0, body.size());

        assertThat(kept(rig.finish(call, 200)).response()).hasToString("{" + USAGE);
    }

    private static Bodies.Kept kept(Entry entry) {
        return (Bodies.Kept) entry.bodies();
    }
}
