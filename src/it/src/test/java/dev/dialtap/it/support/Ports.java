package dev.dialtap.it.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Ports for servers that start later, or start again. They lie below those that the system hands out, since any outgoing
 * connection could take one of these in the meantime.
 */
public final class Ports {
    private static final int FIRST_OF_THE_SYSTEM = 32_768;

    private static int next = ThreadLocalRandom.current().nextInt(20_000, 30_000);

    private Ports() {}

    public static synchronized int free() {
        while (next < FIRST_OF_THE_SYSTEM) {
            try (ServerSocket socket = new ServerSocket(next++, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // The next one may be free.
            }
        }
        throw new IllegalStateException("No port below " + FIRST_OF_THE_SYSTEM + " is free");
    }
}
