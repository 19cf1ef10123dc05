package dev.dialtap.spring;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;

/** Converts Spring's {@code HttpHeaders} to a map. That class is itself a map in Spring 6, but not in Spring 7. */
final class Headers {
    private Headers() {}

    static Map<String, List<String>> toMap(HttpHeaders headers) {
        Map<String, List<String>> map = new LinkedHashMap<>();
        headers.forEach(map::put);
        return map;
    }
}
