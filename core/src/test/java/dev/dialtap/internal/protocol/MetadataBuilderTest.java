package dev.dialtap.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.internal.billing.usage.Counts;
import org.junit.jupiter.api.Test;

class MetadataBuilderTest {
    private final MetadataBuilder metadata = new MetadataBuilder();

    @Test
    void countsOfWhichNoneIsKnownAreNoUsage() {
        metadata.usage(Counts.ofSides(null, null));

        assertThat(metadata.usage()).isNull();
    }

    @Test
    void anEventWithoutCountsKeepsTheEarlierUsage() {
        metadata.usage(Counts.of(7, 3));
        metadata.usage(Counts.ofSides(null, null));

        assertThat(metadata.usage()).isEqualTo(Counts.of(7, 3));
    }
}
