package dev.dialtap.it.compat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.dialtap.it.support.EntryLog;
import dev.dialtap.it.support.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that a release left in Redis. A character stands for one byte.
 *
 * @param openCallKey the per-call key of a call that was still open
 */
record RedisSnapshot(String openCallKey, List<Key> keys) {
    /** A hash's fields, or a sorted set's members with their scores. */
    record Key(String name, String type, long ttlMs, Map<String, String> fields) {}

    static RedisSnapshot of(RedisServer redis, String openCallKey) throws IOException {
        List<Key> keys = new ArrayList<>();
        for (String name : redis.send("KEYS", "*").stream().sorted().toList()) {
            String type = redis.send("TYPE", name).get(0);
            List<String> pairs = type.equals("zset")
                    ? redis.send("ZRANGE", name, "0", "-1", "WITHSCORES")
                    : redis.send("HGETALL", name);
            Map<String, String> fields = new TreeMap<>();
            for (int at = 0; at < pairs.size(); at += 2) {
                fields.put(pairs.get(at), pairs.get(at + 1));
            }
            keys.add(new Key(name, type, Long.parseLong(redis.send("PTTL", name).get(0)), fields));
        }
        return new RedisSnapshot(openCallKey, keys);
    }

    static RedisSnapshot read(Path file) throws IOException {
        return EntryLog.JSON.readValue(file.toFile(), RedisSnapshot.class);
    }

    void write(Path file) throws IOException {
        EntryLog.JSON
                .writerWithDefaultPrettyPrinter()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValue(file.toFile(), this);
    }

    void restore(RedisServer redis) throws IOException {
        for (Key key : keys) {
            for (Map.Entry<String, String> field : key.fields().entrySet()) {
                if (key.type().equals("zset")) {
                    redis.send("ZADD", key.name(), field.getValue(), field.getKey());
                } else {
                    redis.send("HSET", key.name(), field.getKey(), field.getValue());
                }
            }
            redis.send("PEXPIRE", key.name(), Long.toString(key.ttlMs()));
        }
    }
}
