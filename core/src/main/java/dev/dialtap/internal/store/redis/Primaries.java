package dev.dialtap.internal.store.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import java.util.List;
import java.util.Optional;

/**
 * Lettuce's connections to the Redis primaries that hold DialTap's keys. Only the {@link ScriptRunner}'s thread uses
 * it.
 */
interface Primaries {
    /** The connections that are open, and whether they serve every key. */
    record Reach(List<StatefulRedisConnection<byte[], byte[]>> connections, boolean coversAllKeys) {
        static final Reach NONE = new Reach(List.of(), false);
    }

    RedisScriptingAsyncCommands<byte[], byte[]> scripts();

    /** The open connection to the key's primary, if there is one. */
    Optional<StatefulRedisConnection<byte[], byte[]>> connectionFor(byte[] key);

    /** The connections that are open now. It is called ten times a second, and must not block. */
    Reach poll();

    /** A standalone Redis, or the primary that Sentinel names. Lettuce asks Sentinel again for each reconnection. */
    record Single(StatefulRedisConnection<byte[], byte[]> connection) implements Primaries {
        @Override
        public RedisScriptingAsyncCommands<byte[], byte[]> scripts() {
            return connection.async();
        }

        @Override
        public Optional<StatefulRedisConnection<byte[], byte[]>> connectionFor(byte[] key) {
            return Optional.of(connection).filter(StatefulRedisConnection::isOpen);
        }

        @Override
        public Reach poll() {
            return connection.isOpen() ? new Reach(List.of(connection), true) : Reach.NONE;
        }
    }
}
