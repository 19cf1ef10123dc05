package dev.dialtap.it.probe;

import dev.dialtap.api.AnalyticsEntry;
import dev.dialtap.api.AnalyticsSink;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.regex.Pattern;

/** Stalls at the entry of the chat {@code stall-<gate>} until that gate opens, and throws at the chat {@code poison}. */
@ApplicationScoped
public class GatedSink implements AnalyticsSink {
    private static final Pattern CHAT = Pattern.compile("\"chat\":\\{\"id\":\"([^\"]*)");

    @Override
    public void write(AnalyticsEntry entry) {
        String chat = CHAT.matcher(entry.jsonWithoutBodies())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        if (chat.startsWith("stall-")) {
            Gates.named(chat.substring("stall-".length())).join();
        } else if (chat.equals("poison")) {
            throw new IllegalStateException(entry.json());
        }
    }
}
