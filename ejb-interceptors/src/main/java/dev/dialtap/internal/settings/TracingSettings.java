package dev.dialtap.internal.settings;

/** The switches of the tracing section. */
public record TracingSettings(boolean genAiSpanAttributes, boolean responseTraceHeaders) {}
