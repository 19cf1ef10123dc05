package dev.dialtap.cli.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.Column;
import dev.dialtap.cli.report.Groups;
import dev.dialtap.cli.report.Summary;
import dev.dialtap.cli.report.Totals;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object, with the rows, their total and what could make it short. */
final class JsonReport implements Report {
    private final Layout layout;
    private final Groups groups;

    JsonReport(Layout layout) {
        this.layout = layout;
        groups = new Groups(layout.keys());
    }

    @Override
    public void add(Call call) {
        groups.add(call);
    }

    @Override
    public void write(Summary summary, Writer out) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).useDefaultPrettyPrinter();
            json.writeStartObject();
            writeIfKnown("currency", summary.currency(), json);
            writeIfKnown("zone", summary.zone(), json);
            writeIfKnown("first_call", summary.first(), json);
            writeIfKnown("last_call", summary.last(), json);
            json.writeNumberField("repeats", summary.repeats());
            json.writeNumberField("damaged_lines", summary.damagedLines());
            json.writeArrayFieldStart("rows");
            for (Groups.Row row : groups.rows()) {
                writeRow(row.names(), row.totals(), json);
            }
            json.writeEndArray();
            json.writeFieldName("total");
            writeRow(List.of(), summary.total(), json);
            json.writeEndObject();
        }
        out.write('\n');
    }

    private void writeRow(List<String> names, Totals totals, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (int at = 0; at < names.size(); at++) {
            json.writeStringField(layout.keys().get(at).name(), names.get(at));
        }
        for (Column column : layout.columns()) {
            json.writeFieldName(column.title());
            json.writeNumber(column.textOf(totals));
        }
        json.writeEndObject();
    }

    private static void writeIfKnown(String name, @Nullable Object value, JsonGenerator json) throws IOException {
        if (value != null) {
            json.writeStringField(name, value.toString());
        }
    }
}
