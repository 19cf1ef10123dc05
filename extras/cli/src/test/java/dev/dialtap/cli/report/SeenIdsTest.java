package dev.dialtap.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.cli.read.EntryId;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SeenIdsTest {
    @Test
    void itAgreesWithAHashSetAsItGrows() {
        Random random = new Random(1);
        SeenIds seen = new SeenIds();
        Set<EntryId> expected = new HashSet<>();
        for (int count = 0; count < 50_000; count++) {
            EntryId id = new EntryId(random.nextInt(30), random.nextInt(30), 1 + random.nextInt(30));

            assertThat(seen.add(id)).isEqualTo(expected.add(id));
        }
    }
}
