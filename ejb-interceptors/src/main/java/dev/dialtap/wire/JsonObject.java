package dev.dialtap.wire;

import java.util.LinkedHashMap;
import java.util.Map;

/** Members in the order in which their names first came. */
final class JsonObject extends Json {
    private final Map<String, Json> members = new LinkedHashMap<>();

    @Override
    Json get(String name) {
        return members.getOrDefault(name, MISSING);
    }

    @Override
    Map<String, Json> members() {
        return members;
    }

    void put(String name, Json value) {
        members.put(name, value);
    }

    void putIfMissing(String name, Json value) {
        members.putIfAbsent(name, value);
    }

    void remove(String name) {
        members.remove(name);
    }

    @Override
    boolean isBlank() {
        return members.isEmpty();
    }

    @Override
    long weight() {
        long weight = 2L * NODE_WEIGHT;
        for (Map.Entry<String, Json> member : members.entrySet()) {
            weight += member.getKey().length() + member.getValue().weight();
        }
        return weight;
    }

    @Override
    Json withholdContent() {
        members.replaceAll((name, value) -> value.withholdContent());
        return this;
    }

    @Override
    void writeTo(Bytes out) {
        out.add('{');
        int start = out.length();
        members.forEach((name, value) -> {
            if (out.length() > start) {
                out.add(',');
            }
            JsonSyntax.writeName(name, out);
            value.writeTo(out);
        });
        out.add('}');
    }
}
