package dev.dialtap.internal.settings;

/**
 * The settings of the tracing section.
 *
 * @param maxContentBytes the size limit of each span attribute that holds messages
 */
public record TracingSettings(
        boolean genAiSpanAttributes, boolean responseTraceHeaders, boolean genAiContent, int maxContentBytes) {
    static TracingSettings read(SettingsReader reader) {
        return new TracingSettings(
                reader.flag("tracing.genAiSpanAttributes", true),
                reader.flag("tracing.responseTraceHeaders", true),
                reader.flag("tracing.genAiContent", false),
                (int) reader.whole("tracing.maxContentBytes", 32 * 1024, 2048, 1 << 20));
    }
}
