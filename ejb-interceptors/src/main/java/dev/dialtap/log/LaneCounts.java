package dev.dialtap.log;

import dev.dialtap.status.Meter;
import dev.dialtap.status.Meters;
import dev.dialtap.status.Tally;

/** What one destination has waiting, has written and has dropped, and how often it failed. */
record LaneCounts(Tally waiting, Tally written, Tally dropped, Tally failures) {
    static LaneCounts ofLogFile(Meters meters) {
        return new LaneCounts(
                meters.get(Meter.WAITING),
                meters.get(Meter.WRITTEN),
                meters.get(Meter.DROPPED),
                meters.get(Meter.WRITE_FAILURES));
    }

    static LaneCounts ofSink(Meters meters, String sink) {
        return new LaneCounts(
                meters.ofSink("dial_analytics_sink_entries_waiting", "Entries queued for a sink", sink),
                meters.ofSink("dial_analytics_sink_entries_written_total", "Entries that a sink took", sink),
                meters.ofSink("dial_analytics_sink_entries_dropped_total", "Entries that a sink never took", sink),
                meters.ofSink("dial_analytics_sink_write_failures_total", "Times that a sink said it was down", sink));
    }
}
