package dev.dialtap.settings;

/** The switches of the tracing section. */
public record TracingSettings(boolean genAiSpanAttributes, boolean responseTraceHeaders) {}
