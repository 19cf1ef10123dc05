package dev.dialtap.cli;

import dev.dialtap.cli.reprice.Repricer;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "reprice", description = "Makes the same report under other prices, beside the logged cost.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RepriceCommand extends ReportCommand {
    @Mixin
    private PriceOptions prices;

    @Override
    int run(Streams streams) throws IOException {
        if (prices.isEmpty()) {
            throw new IllegalArgumentException("Give the new prices with --settings, --catalog or both.");
        }
        return report(new Repricer(prices.read(streams)), streams);
    }
}
