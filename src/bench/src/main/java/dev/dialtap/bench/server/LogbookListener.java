package dev.dialtap.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Timer;
import java.util.TimerTask;
import org.zalando.logbook.BodyFilter;
import org.zalando.logbook.Correlation;
import org.zalando.logbook.HttpLogWriter;
import org.zalando.logbook.Logbook;
import org.zalando.logbook.Precorrelation;
import org.zalando.logbook.ResponseFilter;
import org.zalando.logbook.core.DefaultSink;
import org.zalando.logbook.json.FastJsonHttpLogFormatter;
import org.zalando.logbook.servlet.LogbookFilter;

/** Logbook at its fastest with full bodies: the fast formatter, no filters, and a buffered file. */
public class LogbookListener implements ServletContextListener {
    private final Timer flusher = new Timer("logbook-flush", true);

    @Override
    public void contextInitialized(ServletContextEvent event) {
        LineFile file = new LineFile();
        Logbook logbook = Logbook.builder()
                .bodyFilter(BodyFilter.none())
                .responseFilter(ResponseFilter.none())
                .sink(new DefaultSink(new FastJsonHttpLogFormatter(), file))
                .build();
        event.getServletContext()
                .addFilter("logbook", new LogbookFilter(logbook))
                .addMappingForUrlPatterns(null, true, "/*");
        flusher.schedule(file, 0, 20);
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        flusher.cancel();
    }

    private static final class LineFile extends TimerTask implements HttpLogWriter {
        private final OutputStream out;

        LineFile() {
            try {
                out = new BufferedOutputStream(new FileOutputStream("logbook.log", true), 64 * 1024);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void write(Precorrelation call, String request) throws IOException {
            append(request.getBytes(UTF_8));
        }

        @Override
        public void write(Correlation call, String response) throws IOException {
            append(response.getBytes(UTF_8));
        }

        @Override
        public synchronized void run() {
            try {
                out.flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private synchronized void append(byte[] line) throws IOException {
            out.write(line);
            out.write('\n');
        }
    }
}
