package dev.dialtap.cli.format;

import dev.dialtap.cli.report.Call;
import dev.dialtap.cli.report.Summary;
import java.io.IOException;
import java.io.Writer;

/** Takes calls one at a time, then writes them in its format. */
public interface Report {
    void add(Call call);

    void write(Summary summary, Writer out) throws IOException;
}
