package dev.dialtap.bench;

/** One load on one variant for a moment, with what the whole server spent on each call. */
record Round(Traffic traffic, double cpuMicros, double allocatedKilobytes) {}
