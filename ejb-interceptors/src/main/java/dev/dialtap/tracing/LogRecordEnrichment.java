package dev.dialtap.tracing;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizer;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.logs.data.LogRecordData;
import io.opentelemetry.sdk.logs.export.LogRecordExporter;
import java.util.Collection;

/**
 * Gives the application's own log records the attributes of the call that they were written in. Liberty hides the
 * SDK's record processors from applications, so this wraps the exporter. Only an application's own SDK loads it.
 */
public final class LogRecordEnrichment implements AutoConfigurationCustomizerProvider {
    @Override
    public void customize(AutoConfigurationCustomizer customizer) {
        customizer.addLogRecordExporterCustomizer((exporter, config) -> {
            RecentAttributes.want();
            return new Exporter(exporter);
        });
    }

    private record Exporter(LogRecordExporter next) implements LogRecordExporter {
        @Override
        public CompletableResultCode export(Collection<LogRecordData> records) {
            return next.export(records.stream().map(Exporter::enrich).toList());
        }

        @Override
        public CompletableResultCode flush() {
            return next.flush();
        }

        @Override
        public CompletableResultCode shutdown() {
            return next.shutdown();
        }

        private static LogRecordData enrich(LogRecordData logRecord) {
            Attributes ofCall = RecentAttributes.get(logRecord.getSpanContext().getSpanId());
            return ofCall == null
                    ? logRecord
                    : new EnrichedRecord(
                            logRecord,
                            ofCall.toBuilder().putAll(logRecord.getAttributes()).build());
        }
    }
}
