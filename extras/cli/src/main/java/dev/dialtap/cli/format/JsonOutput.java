package dev.dialtap.cli.format;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One object with the facts, the warnings and each table. The first table's total is {@code total}. */
final class JsonOutput {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonOutput() {}

    static void write(Document document, Writer out) throws IOException {
        Map<String, Object> members = new LinkedHashMap<>();
        for (Document.Fact fact : document.facts()) {
            if (fact.value() != null) {
                members.put(
                        fact.name(),
                        fact.value() instanceof Number
                                ? fact.value()
                                : fact.value().toString());
            }
        }
        members.put("warnings", document.warnings());
        for (int at = 0; at < document.tables().size(); at++) {
            Table<?> table = document.tables().get(at);
            add(table, at == 0 ? "total" : table.name() + "_total", members);
        }
        JSON.writeValue(out, members);
        out.write('\n');
    }

    private static <R> void add(Table<R> table, String totalName, Map<String, Object> members) {
        // An iterator, so that a long table is converted one row at a time.
        members.put(
                table.name(),
                table.rows().stream()
                        .map(row -> object(table.columns().stream(), row))
                        .iterator());
        R total = table.total();
        if (total != null) {
            members.put(
                    totalName,
                    object(table.columns().stream().filter(column -> column.kind() != Column.Kind.NAME), total));
        }
    }

    private static <R> Map<String, @Nullable Object> object(Stream<Column<R>> columns, R row) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        columns.forEach(column -> members.put(
                column.name(),
                column.kind().isFigure()
                        ? column.of(row).number()
                        : column.of(row).text()));
        return members;
    }
}
