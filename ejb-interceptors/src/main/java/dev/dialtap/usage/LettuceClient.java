package dev.dialtap.usage;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A connection to standalone Redis, Sentinel or Cluster. After construction, one thread uses it. */
final class LettuceClient implements AutoCloseable {
    // Nobody waits for a connection, and the first one also loads Netty.
    private static final Duration LEAST_CONNECT_TIME = Duration.ofSeconds(5);
    private static final Duration TOPOLOGY_PAUSE = Duration.ofSeconds(30);

    private final List<RedisURI> uris;
    private final boolean cluster;
    private final Duration connectTime;
    private @Nullable LettuceThreads threads;
    private @Nullable AbstractRedisClient client;
    private @Nullable Session session;

    private record Session(
            StatefulConnection<byte[], byte[]> connection, RedisClusterAsyncCommands<byte[], byte[]> commands) {}

    LettuceClient(RedisAddress address) {
        cluster = address.cluster();
        connectTime = address.timeout().compareTo(LEAST_CONNECT_TIME) > 0 ? address.timeout() : LEAST_CONNECT_TIME;
        uris = address.nodes();
        uris.forEach(uri -> {
            uri.setTimeout(connectTime);
            uri.getSentinels().forEach(sentinel -> sentinel.setTimeout(connectTime));
        });
    }

    /** Replaces the connection, and blocks until the new one is ready or has failed. */
    void connect() {
        if (session != null) {
            session.connection().close();
            session = null;
        }
        if (client == null) {
            client = newClient();
        }
        if (client instanceof RedisClusterClient nodes) {
            nodes.refreshPartitions();
            StatefulRedisClusterConnection<byte[], byte[]> connection = nodes.connect(ByteArrayCodec.INSTANCE);
            session = new Session(connection, connection.async());
            // Lettuce would connect to each primary on first use, and reject the command that made it do so.
            nodes.getPartitions().stream()
                    .filter(node -> !node.hasNoSlots())
                    .map(RedisClusterNode::getUri)
                    .forEach(uri -> connection.getConnection(uri.getHost(), uri.getPort()));
        } else if (client instanceof RedisClient server) {
            StatefulRedisConnection<byte[], byte[]> connection = server.connect(ByteArrayCodec.INSTANCE);
            session = new Session(connection, connection.async());
        }
    }

    boolean isConnected() {
        return session != null && session.connection().isOpen();
    }

    boolean answersWithin(Duration limit) {
        try {
            return session != null && session.commands().ping().get(limit.toMillis(), TimeUnit.MILLISECONDS) != null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException | RuntimeException e) {
            return false;
        }
    }

    /** Sends the script's text each time: a resend after NOSCRIPT would let later operations overtake this one. */
    CompletableFuture<List<Bytes>> run(ScriptCall call) {
        if (session == null) {
            throw new RedisConnectionException("Not connected");
        }
        return session.commands()
                .<List<byte[]>>eval(call.script(), ScriptOutputType.MULTI, call.keys(), call.arguments())
                .toCompletableFuture()
                .thenApply(answer -> answer.stream().map(Bytes::new).toList());
    }

    @Override
    public void close() {
        try {
            if (client != null) {
                client.shutdown(Duration.ZERO, Duration.ofSeconds(2));
            }
        } finally {
            if (threads != null) {
                threads.close();
            }
        }
    }

    /** Lettuce must not reconnect by itself: it would send again what callers were told had failed. */
    private AbstractRedisClient newClient() {
        threads = new LettuceThreads();
        SocketOptions socket = SocketOptions.builder()
                .connectTimeout(connectTime)
                .keepAlive(true)
                .build();
        ClientOptions options = ClientOptions.builder()
                .autoReconnect(false)
                .socketOptions(socket)
                .build();
        if (cluster) {
            RedisClusterClient nodes = RedisClusterClient.create(threads.resources(), uris);
            nodes.setOptions(ClusterClientOptions.builder(options)
                    .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                            .enablePeriodicRefresh(TOPOLOGY_PAUSE)
                            .build())
                    .build());
            return nodes;
        }
        RedisClient server = RedisClient.create(threads.resources(), uris.get(0));
        server.setOptions(options);
        return server;
    }
}
