package dev.dialtap.sample.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LruCacheTest {
    @Test
    void evictsTheLeastRecentlyUsed() {
        LruCache<String, Integer> recent = new LruCache<>(2);
        recent.put("a", 1);
        recent.put("b", 2);
        assertThat(recent.get("a")).contains(1);

        recent.put("c", 3);

        assertThat(Stream.of("a", "b", "c").map(recent::get))
                .containsExactly(Optional.of(1), Optional.empty(), Optional.of(3));
    }
}
