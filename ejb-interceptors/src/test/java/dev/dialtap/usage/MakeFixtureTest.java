package dev.dialtap.usage;

import dev.dialtap.call.Entry;
import dev.dialtap.call.Ledger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class MakeFixtureTest extends OnRedis {
    @Test
    void make() throws Exception {
        var f = StoredFormatTest.class.getDeclaredField("CREATED");
        f.setAccessible(true);
        Site.Server s = site.server(redis.uri());
        String key = s.open().issueKey(Results.ANCESTRY);
        Ledger.Account job = s.child(key);
        s.settle(job.openChild(), Results.model(1));
        s.settle(s.child(job.issueKey(Results.ANCESTRY)), Results.model(20));
        s.settle(job, Results.creating((Entry) f.get(null), "alice", Results.stored("resp_1", "queued")));
        site.stop();
        var c = redis.commands();
        var out = new TreeSet<String>();
        for (String k : c.keys("*")) {
            if (c.type(k).equals("hash"))
                c.hgetall(k)
                        .forEach((n, v) -> out.add("HSET " + k + " " + n + " "
                                + Base64.getEncoder()
                                        .encodeToString(v.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1))));
            else c.zrange(k, 0, -1).forEach(m -> out.add("ZADD " + k + " " + m));
        }
        Files.write(Path.of("src/test/resources/dev/dialtap/usage/format-1.txt"), out);
        Files.writeString(Path.of("/tmp/w/usage-key"), key);
    }
}
